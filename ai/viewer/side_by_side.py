"""Two moments, or two runs, playing the same seed."""

from collections.abc import Sequence
from pathlib import Path

from ai.feed import Feed
from ai.runs import Run
from ai.viewer.exhibit import Exhibit
from game.streams import fresh_seed
from game.ui import mind
from game.ui.box import Box
from game.ui.focus import Ui
from game.ui.jobs import Repeating
from game.ui.screen import Command, Screen, header
from game.ui.theme import ACCENTS, GAP, PAD
from game.ui.transport import Transport
from game.ui.window import Window


class SideBySide(Screen):
    animated = True

    def __init__(self, window: Window, runs: Sequence[Run], moments: Sequence[Path | None] = (None, None)) -> None:
        super().__init__(window)
        seed = fresh_seed()
        self.exhibits, self.transport = [Exhibit(Feed(run), seed) for run in runs], Transport(2)
        self.accent = ACCENTS[self.exhibits[0].feed.plan.settings.game]
        for exhibit, moment in zip(self.exhibits, moments, strict=True):
            exhibit.feed.moment = moment
        while self._poll():
            pass
        self._moments = list(moments)

    def _poll(self) -> bool:
        more = [exhibit.feed.poll() for exhibit in self.exhibits]
        return any(more)

    def opened(self) -> None:
        self.poller = Repeating(self._poll, 0.25)

    def close(self) -> None:
        self.poller.stop()
        for exhibit in self.exhibits:
            exhibit.lens.choose("")

    def _deal(self, seed: int | None = None) -> None:
        seed = fresh_seed() if seed is None else seed
        for exhibit in self.exhibits:
            exhibit.deal(seed)

    def _step(self) -> None:
        for exhibit in self.exhibits:
            exhibit.step()

    def _next_overlay(self) -> None:
        for exhibit in self.exhibits:
            exhibit.lens.cycle()

    def commands(self) -> list[Command]:
        overlay = self.exhibits[0].lens.command()._replace(run=self._next_overlay)
        return [
            *self.transport.commands(self._step),
            overlay,
            Command("R", "Restart", lambda: self._deal(self.exhibits[0].seed)),
            Command("N", "Next seed", self._deal),
            *super().commands(),
        ]

    def update(self, seconds: float) -> None:
        self.poller.check()
        if (moments := [exhibit.feed.moment for exhibit in self.exhibits]) != self._moments:
            self._moments = moments
            self._deal(self.exhibits[0].seed)
        for exhibit in self.exhibits:
            exhibit.update(seconds, self.transport)
        if all(exhibit.finished for exhibit in self.exhibits):
            self._deal()

    def draw(self, ui: Ui, box: Box) -> None:
        header(
            ui.canvas, box, "Side by side", "Both play the same seed. Drag a timeline to change that side's weights."
        )
        for index, (exhibit, half) in enumerate(zip(self.exhibits, box.columns(1, 1), strict=True)):
            actions = exhibit.feed.plan.settings.actions
            exhibit.draw_timeline(ui, half.cut_bottom(26, 6).inset(PAD, 0), f"timeline {index}", self.poller.wake)
            mind.draw_wants(
                ui,
                half.cut_bottom(46 + 18 * len(actions), GAP),
                actions,
                exhibit.reading.thought if exhibit.reading else None,
            )
            exhibit.draw_board(ui, half, exhibit.feed.run.name)
