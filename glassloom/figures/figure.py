"""A figure on a page: an instrument, its settings, and the states that the page leads to."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from instruments.kit.parameters import BadInputError, Words, quoted, suggestion
from instruments.runtime.catalogue import Instrument, Settings, from_values

from ..output import Output
from .recordings import State, record
from .results import load_model, result_of, shown_once

SMALL_MODEL = "pocket"


@dataclass
class PageFigure:
    instrument: Instrument
    id: str  # empty on an instrument's own page, where links need not name it
    title: str
    settings: Settings = field(default_factory=dict)
    caption: str = ""
    covered: bool = False  # until the reader has made a guess
    presets: dict[str, Settings] = field(default_factory=dict)
    named: dict[str, Settings] = field(default_factory=dict)  # of each preset, what its author wrote
    page: str = ""  # the address of the page that it belongs to
    phrases: list[Settings] = field(default_factory=list)

    @classmethod
    def alone(cls, instrument: Instrument) -> "PageFigure":
        first = next(iter(instrument.presets.values()), {})
        presets, page = dict[str, Settings](instrument.presets), f"instruments/{instrument.name}/"
        return cls(instrument, "", instrument.title, first, presets=presets, named=presets, page=page)

    @property
    def address(self) -> str:
        """Of the page that shows this figure and nothing else."""
        home = self.page.removeprefix("chapters/").replace("/", "-")
        return f"instruments/{self.instrument.name}/{home}{self.id}/" if self.id else self.page

    def varied(self, preset: str | None, changes: Settings) -> Settings:
        """The figure's own settings or a preset's, with some changed."""
        if preset is not None and preset not in self.presets:
            raise BadInputError(
                f"“{self.id}” has no preset {quoted(preset)}. {suggestion(preset, list(self.presets))}"
            )
        return {**(self.settings if preset is None else self.presets[preset]), **changes}

    def state(self, settings: Settings) -> State:
        """Checked, and with every parameter written out."""
        return self.instrument.read(settings, load_model).state

    def whole(self, settings: Settings) -> State:
        """The state, and the views that the settings choose."""
        reading = self.instrument.read(settings, load_model)
        return reading.state | {name: str(chosen) for name, chosen in reading.views.items()}

    def fragment(self, settings: Settings) -> str:
        return "#" + urlencode({"figure": self.id, **self.whole(settings)})

    def invite(self, settings: Settings) -> str:
        """A link to a state, which will be recorded."""
        self.phrases.append(settings)
        return self.fragment(settings)

    def publish(self, output: Output) -> dict[str, Any]:
        """Record it, and return what `templates/figure.html` needs."""
        figure = shown_once(self.instrument, self.settings)
        offered = [(self.presets[label], self.named[label]) for label in self.presets]
        offered += [(settings, settings) for settings in self.instrument.presets.values()]
        small = [pair for pair in offered if pair[0].get("model") == SMALL_MODEL][:1]
        presets = [self.state(settings) for settings in (self.settings, *self.presets.values())]
        others = [self.state(settings) for settings in (*self.phrases, *(whole for whole, _ in small))]
        texts = [name for name, (kind, _) in self.instrument.parameters.items() if isinstance(kind, Words)]
        spec = {
            "page": self.page,
            "start": self.whole(self.settings),
            "defaults": self.whole(self.settings if self.id else {}),
            "presets": [self.whole(settings) for settings in self.presets.values()],
            "named": [list(self.named[label]) for label in self.presets],
            "small": {name: self.whole(small[0][0])[name] for name in small[0][1]} if small else None,
            "texts": sorted({state[name] for state in (self.state({}), *presets, *others) for name in texts}),
            "rules": self.instrument.rules(),
            "limits": figure["limits"],
            "views": figure["views"],
            "index": record(output, self.instrument, presets, others),
        }
        return {"figure": self, "shown": figure, "spec": spec}


class Quoted:
    """A figure's name in prose. `boat.weights` reads its result, and `boat(head=2).weights` a variation."""

    def __init__(self, figure: PageFigure) -> None:
        self._figure = figure

    def __call__(self, preset: str | None = None, /, **changes: object) -> Any:
        settings = self._figure.varied(preset, from_values(changes))
        return result_of(self._figure.instrument, settings)

    def __getattr__(self, name: str) -> Any:
        return getattr(self(), name)
