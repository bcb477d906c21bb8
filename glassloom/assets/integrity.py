"""The checksums with which a browser refuses a damaged script, stylesheet or font.

`site/js/lib/scripts.js` is the other end.
"""

import base64
import hashlib
import re

from ..output import Output


def _imports(output: Output, name: str) -> list[str]:
    return re.findall(r'"\./([\w.-]+\.js)"', output.asset(name).decode())


def checksums(output: Output, names: list[str]) -> dict[str, str]:
    """As an `integrity` attribute has them."""
    sums = {name: hashlib.sha256(output.asset(name)).digest() for name in names}
    return {name: f"sha256-{base64.b64encode(value).decode()}" for name, value in sums.items()}


def tool_files(output: Output, eager: list[str], styles: dict[str, str]) -> dict[str, dict[str, str]]:
    """For each module that the `eager` scripts import on demand, the checksums of all that it may load."""
    tools = {}
    for entry in (name for script in eager for name in _imports(output, script) if name not in eager):
        names = [entry]
        for name in names:  # which grows on the way
            names += sorted(set(_imports(output, name)) - {*eager, *names})
        tool = entry.partition(".")[0]
        tools[tool] = checksums(output, [*names, styles[tool]] if tool in styles else names)
    return tools
