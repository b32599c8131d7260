"""The first visit's tour. It lies over the first view, which plays on beneath it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BACK, BODY, HEADING, MUTED, SMALL, TEXT, mix


class Stop(NamedTuple):
    panel: str
    title: str
    text: str


STOPS = (
    Stop(
        "board",
        "This is the learner",
        "A neural network steers the tagged player. It starts with random weights, and learns only from rewards.",
    ),
    Stop(
        "summary",
        "It practises out of sight",
        "Training is far too fast to watch. So you see one game at each age, from the first step up to now.",
    ),
    Stop(
        "curve",
        "The curve shows it improving",
        "Now and then it is tested on fresh games. The numbers mark milestones: choose one for before and after.",
    ),
    Stop(
        "timeline",
        "Go back to any age",
        "Drag the timeline to see an earlier network play. J jumps to now, and R tells the story again.",
    ),
    Stop(
        "views",
        "Look closer",
        "The Wall plays many games at once, Network looks inside it, and Details has the expert's panels.",
    ),
)


class Tour:
    def __init__(self, showing: bool, on_end: Callable[[], None]) -> None:
        self.place: int | None = 0 if showing else None
        self._on_end = on_end

    @property
    def showing(self) -> bool:
        return self.place is not None

    def start(self) -> None:
        self.place = 0

    def end(self) -> None:
        if self.showing:
            self.place = None
            self._on_end()

    def _next(self) -> None:
        if self.place is not None and self.place + 1 < len(STOPS):
            self.place += 1
        else:
            self.end()

    def commands(self) -> list[Command]:
        is_last = self.place == len(STOPS) - 1
        return [Command("Enter", "Done" if is_last else "Next", self._next), Command("Esc", "Skip", self.end)]

    def draw(self, ui: Ui, places: Mapping[str, Box]) -> None:
        """The card takes the milestones' place, so that it hides nothing that it speaks of."""
        if self.place is None:
            return
        canvas = ui.canvas
        stop = STOPS[self.place]
        canvas.outline(places[stop.panel].inset(-3), ui.accent, 2)
        card = places["milestones"]
        ui.spots[:] = [spot for spot in ui.spots if not card.has(spot.box.centre)]
        ui.hints[:] = [hint for hint in ui.hints if not card.has(hint[0].centre)]
        canvas.rimmed(card, mix(BACK, ui.accent, 0.12), 10, ui.accent, 1.5)
        inside = card.inset(16, 10)
        top = inside.cut_top(26, 2)
        canvas.text(f"{self.place + 1} of {len(STOPS)}", top, SMALL, MUTED, 1)
        canvas.text(stop.title, top, HEADING, TEXT)
        buttons = inside.cut_bottom(28)
        canvas.paragraph(stop.text, inside, BODY, TEXT)
        forward, skip = self.commands()
        widgets.command_button(ui, buttons.cut_right(110, 8), forward, primary=True, name="tour next")
        widgets.command_button(ui, buttons.cut_right(100), skip, name="tour skip")
