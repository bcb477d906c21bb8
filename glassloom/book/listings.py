"""Code in the book is cut from the source that runs."""

import inspect
import pkgutil
import textwrap

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from instruments.kit.parameters import BadInputError, quoted, suggestion


def listing(name: str) -> tuple[str, str]:
    """For `model.transformer.match`: the file that holds it, and its source as HTML."""
    module_name, _, function = f"instruments.{name}".rpartition(".")
    try:
        module = pkgutil.resolve_name(f"{module_name}:")
    except (ImportError, ValueError) as error:
        raise BadInputError(
            f"{quoted(name)} is not in instruments/. Write it like model.transformer.match."
        ) from error
    offered = getattr(module, "__all__", ())
    own = {
        key: value
        for key, value in vars(module).items()
        if (inspect.isclass(value) or inspect.isroutine(value))
        and (value.__module__ == module_name or key in offered)
    }
    if function not in own:
        raise BadInputError(
            f"{module_name} has no function or class {quoted(function)}. {suggestion(function, list(own))}"
        )
    source = textwrap.dedent(inspect.getsource(own[function]))
    file = own[function].__module__.replace(".", "/") + ".py"
    return file, highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
