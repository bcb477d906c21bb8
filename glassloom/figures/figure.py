"""A figure on a page: an instrument, its settings, and the states that the page leads to."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from instruments.kit.parameters import BadInputError, quoted, suggestion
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
    phrases: list[Settings] = field(default_factory=list)

    @classmethod
    def alone(cls, instrument: Instrument) -> "PageFigure":
        first = next(iter(instrument.presets.values()), {})
        return cls(instrument, "", instrument.title, first, presets=dict(instrument.presets))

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
        offered = (*self.presets.values(), *self.instrument.presets.values())
        small = [settings for settings in offered if settings.get("model") == SMALL_MODEL][:1]
        presets = [self.state(settings) for settings in (self.settings, *self.presets.values())]
        index = record(
            output, self.instrument, presets, [self.state(settings) for settings in self.phrases + small]
        )
        spec = {
            "start": self.whole(self.settings),
            "defaults": self.whole(self.settings if self.id else {}),
            "presets": [self.whole(settings) for settings in self.presets.values()],
            "small": self.whole(small[0]) if small else None,
            "views": figure["views"],
            "index": index,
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
