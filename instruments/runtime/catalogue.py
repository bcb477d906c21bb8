"""Finding instruments, and calling them with settings given as strings.

Chapters, the command line and links all come through `Instrument.read`.
"""

import base64
import dataclasses
import inspect
import pkgutil
from collections.abc import Callable, Collection, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, get_type_hints

import numpy as np

import instruments
from instruments.kit.figure import Figure, with_notes
from instruments.kit.markup import join, plain
from instruments.kit.parameters import BadInputError, Kind, Known, Models, Words, quoted, suggestion
from instruments.kit.rules import REPLACED, UNKNOWN, Rule, Steps
from instruments.model import Array, Model

from .field_tables import field_tables
from .masking import masked, words_in
from .space_notes import space_notes

Settings = Mapping[str, str]


def _written(value: object, between: str = ",") -> str:
    if isinstance(value, list | tuple):
        return between.join(_written(part, ".") for part in value)
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, precision=6, trim="-")  # as fine as a slider's stops
    return plain(value)


def _pcm(samples: Array) -> str:
    """Samples from -1 to 1, as 16-bit integers in base 64."""
    return base64.b64encode(np.clip(samples * 32768, -32768, 32767).astype("<i2").tobytes()).decode()


def from_values(values: Mapping[str, object]) -> dict[str, str]:
    """From Python's own values: `[(2, 1), (11, 10)]` is 2.1,11.10."""
    return {name: _written(value) for name, value in values.items()}


def _view_rule(name: str) -> Steps:
    return Steps("[0-9]{1,9}", 0, 10**9, 1, f"“{name}” must be a whole number, from 0.")


class Parameter(NamedTuple):
    kind: Kind
    default: str


class Reading(NamedTuple):
    """Settings, checked."""

    arguments: Known  # for the core
    state: dict[str, str]  # every parameter, as a link writes it
    views: dict[str, int]  # for `draw`
    notes: list[str]  # what had to be changed, in words
    fitted: dict[str, str]  # those of the notes that tell of a parameter's new value, by its name


class Instrument:
    def __init__(self, name: str) -> None:
        module = import_module(f"instruments.{name.replace('-', '_')}")
        self.name = name
        self.core: Callable[..., Any] = getattr(module, name.replace("-", "_"))
        self.draw: Callable[..., Figure] = module.draw
        self.title: str = module.TITLE
        self.recorded: int = getattr(module, "RECORDED", 0)
        self.summary = inspect.getdoc(module) or ""
        self.presets = {label: from_values(settings) for label, settings in module.PRESETS.items()}
        self.views = list(inspect.signature(self.draw).parameters)[1:]
        self.parameters: dict[str, Parameter] = {}
        hints = get_type_hints(self.core, include_extras=True)
        for key, declared in inspect.signature(self.core).parameters.items():
            kind = hints[key].__metadata__[0]
            default = kind.options[0] if isinstance(kind, Models) else kind.write(declared.default)
            self.parameters[key] = Parameter(kind, default)

    def read(
        self, settings: Settings, load_model: Callable[[str], Model], firm: Collection[str] | None = None
    ) -> Reading:
        """A bad value is an error if it is text or its name is in `firm`, which by default holds all that
        were given. Any other gives way to the nearest good value, with a note."""
        firm = settings if firm is None else firm
        known = Known(load_model)
        reading = Reading(known, {}, {}, known.notes, {})
        for key in [key for key in settings if key not in self.parameters]:
            try:
                reading.views[key] = self._view(key, settings[key])
            except BadInputError as error:
                if key in firm:
                    raise
                reading.notes.append(error.complaint)
        for key, (kind, default) in self.parameters.items():
            try:
                value = kind.read(settings.get(key, default), reading.arguments)
            except BadInputError as error:
                if key in firm or isinstance(kind, Words):
                    raise
                value = _fitted(kind, default, reading.arguments) if error.nearest is None else error.nearest
                if key in settings:
                    now = REPLACED.format(value=kind.write(value) or "none")
                    reading.fitted[key] = f"{error.complaint} {now}"
                    reading.notes.append(reading.fitted[key])
            reading.arguments[key], reading.state[key] = value, kind.write(value)
        return reading

    def _view(self, key: str, text: str) -> int:
        if key not in self.views:
            hint = suggestion(key, [*self.parameters, *self.views])
            raise BadInputError(UNKNOWN.format(text=quoted(key)), hint=hint)
        chosen, complaint = _view_rule(key).judge(text, 10**9)
        if complaint:
            raise BadInputError(complaint)
        return chosen

    def rules(self) -> dict[str, Any]:
        """`Rules` in `site/js/messages.d.ts`."""

        def as_json(rule: Rule) -> dict[str, Any]:
            return {"is": type(rule).__name__, **dataclasses.asdict(rule)}

        return {
            "parameters": {key: list(map(as_json, p.kind.rules())) for key, p in self.parameters.items()},
            "views": {key: as_json(_view_rule(key)) for key in self.views},
            "unknown": UNKNOWN,
            "replaced": REPLACED,
        }

    def describe(self, reading: Reading) -> dict[str, Any]:
        """What the page needs to set its controls."""
        limits = {key: p.kind.limits(reading.arguments) for key, p in self.parameters.items()}
        return {
            "state": reading.state,
            "notes": reading.notes,
            "fitted": reading.fitted,
            "limits": {k: v for k, v in limits.items() if v},
        }

    def compute(self, reading: Reading) -> Any:
        return self.core(**reading.arguments)

    def show(self, reading: Reading, result: Any, rude: frozenset[str] = frozenset()) -> dict[str, Any]:
        """Draw a result. `Shown` in `site/js/messages.d.ts` names the fields.

        Words in `rude` are masked, unless the reader typed them.
        """
        shown = self.describe(reading) | self._drawn(result, reading)
        if masked(result, rude) is result:
            return shown
        starred = masked(result, rude - self._typed_words(reading))
        polite = {} if starred is result else self._drawn(starred, reading)
        if all(shown[name] == part for name, part in polite.items()):
            return shown
        return shown | polite | {"unmasked": {name: shown[name] for name in polite}}

    def _texts(self, reading: Reading) -> list[tuple[Words, str]]:
        kinds = {key: kind for key, (kind, _) in self.parameters.items() if isinstance(kind, Words)}
        return [(kind, reading.state[key]) for key, kind in kinds.items()]

    def _drawn(self, result: Any, reading: Reading) -> dict[str, Any]:
        figure = self.draw(result, **reading.views)
        notes = [space_notes(kind, text, reading.arguments) for kind, text in self._texts(reading)]
        return {
            "readout": str(figure.readout),
            "drawing": str(join(with_notes(figure.panels, notes))),
            "views": {view.name: {"chosen": view.chosen, "count": view.count} for view in figure.views},
            "tables": [table._asdict() for table in figure.tables or field_tables(result)],
        } | ({} if figure.sound is None else {"sound": _pcm(figure.sound)})

    def _typed_words(self, reading: Reading) -> set[str]:
        """With the pieces that the tokenizer cuts them into, which are no more the model's doing."""
        texts = [text for _, text in self._texts(reading)]
        tokenize = getattr(reading.arguments.get("model"), "tokenize", str.split)
        return words_in(" ".join(piece for text in texts for piece in (text, *tokenize(text))))


def _fitted(kind: Kind, default: str, known: Known) -> Any:
    try:
        return kind.read(default, known)
    except BadInputError as error:
        return error.nearest


def names() -> list[str]:
    modules = pkgutil.iter_modules(instruments.__path__)
    return sorted(module.name.replace("_", "-") for module in modules if not module.ispkg)


@cache
def find(name: str) -> Instrument:
    if name not in names():
        raise BadInputError(f"There is no instrument called {quoted(name)}. {suggestion(name, names())}")
    return Instrument(name)


def as_data(result: Any) -> Any:
    """A result as lists, dicts and numbers. Fields marked `repr=False` serve only the drawing."""
    if dataclasses.is_dataclass(result):
        return {f.name: as_data(getattr(result, f.name)) for f in dataclasses.fields(result) if f.repr}
    if isinstance(result, list | tuple):
        return [as_data(item) for item in result]
    return result.tolist() if isinstance(result, np.ndarray | np.generic) else result
