"""A chapter's figure, as a teaching page sees it: only in the states that the chapter has recorded."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from instruments.kit.parameters import BadInputError
from instruments.runtime.catalogue import Settings

from ..figures.figure import PageFigure
from ..figures.recordings import State, one_click
from ..figures.results import shown_once


@dataclass(eq=False)
class Borrowed:
    figure: PageFigure
    address: str  # its chapter's

    def _near(self, preset: Settings) -> Iterator[State]:
        yield self.figure.state(preset)
        yield from one_click(self.figure.instrument, shown_once(self.figure.instrument, preset))

    @cached_property
    def _recorded(self) -> list[State]:
        """The states that `recordings.record` is certain to draw."""
        presets = [self.figure.settings, *self.figure.presets.values()]
        return [state for preset in presets for state in self._near(preset)] + [
            self.figure.state(phrase) for phrase in self.figure.phrases
        ]

    def varied(self, preset: str | None, changes: Settings) -> Settings:
        settings = self.figure.varied(preset, changes)
        if (preset is not None or changes) and self.figure.state(settings) not in self._recorded:
            raise BadInputError(
                f"{self.address} does not record this state of “{self.figure.id}”, so a class would have to "
                "download a model. Use a preset, one click from one, or a state that the chapter links to."
            )
        return settings
