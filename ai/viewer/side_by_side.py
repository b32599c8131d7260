"""Two moments, or two runs, playing the same seed."""

from collections.abc import Sequence
from pathlib import Path

from ai.training.run_folder import Run
from ai.viewer.feed import Feed
from ai.viewer.games.playback import Playback
from ai.viewer.polling import PollingScreen
from ai.viewer.story import facts
from ai.viewer.story.milestones import Milestone
from ai.viewer.story.show import Show
from ai.viewer.views import board, summary, timeline
from game.core.rng import fresh_seed
from game.ui.board.overlay import Overlay
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import GAP, MUTED, SMALL, STRONG
from game.ui.toolkit.transport import Transport
from game.ui.window import Window


class Side:
    def __init__(self, run: Run, moment: Path | None) -> None:
        self.feed = Feed(run)
        self.show = Show(self.feed)
        self.show.hold(moment)
        self.overlay = Overlay()
        self.playback: Playback | None = None

    def start(self, seed: int) -> None:
        if self.show.snapshot:
            self.playback = Playback(self.show.snapshot, seed, self.feed.encoding_name)

    def draw(self, ui: Ui, box: Box, name: str, title: str) -> None:
        feed = self.feed
        timeline.draw_timeline(ui, box.cut_bottom(24, 4), name, self.show)
        if self.playback is None:
            board.draw_waiting(ui.canvas, box, feed)
            return
        inside = widgets.panel(ui.canvas, box.cut_top(92, 8))
        top = inside.cut_top(22, 4)
        top.cut_left(ui.canvas.text(summary.moment_text(self.show), top, STRONG, ui.accent), GAP)
        ui.canvas.text(facts.aids_text(feed.plan), top, SMALL, MUTED, 1)
        test = facts.result_at(feed.plan.settings, feed.columns, self.playback.snapshot.steps)
        summary.draw_test(ui, inside, feed.plan, test)
        board.BoardPanel(box, self.playback, self.overlay, title).draw(ui)


class SideBySide(PollingScreen):
    animated = True

    def __init__(
        self, window: Window, runs: Sequence[Run], moments: Sequence[Path | None], milestone: Milestone | None
    ) -> None:
        """A moment of None follows the newest. With a `milestone`, they are before and after it."""
        super().__init__(window)
        self.sides = [Side(run, moment) for run, moment in zip(runs, moments, strict=True)]
        self.accent = self.sides[0].feed.plan.settings.accent
        self.transport = Transport(2)
        self.seed = fresh_seed()
        self._milestone = milestone
        self._moments = list(moments)
        self._numbers = [0, 0]  # the shows', for the games that are playing
        while self.poll():
            pass

    def poll(self) -> bool:
        more = [side.feed.poll() for side in self.sides]
        return any(more)

    def opened(self) -> None:
        super().opened()
        for side in self.sides:
            side.feed.wake = self.poller.wake

    def close(self) -> None:
        super().close()
        for side in self.sides:
            side.overlay.choose("")

    @property
    def playbacks(self) -> list[Playback]:
        return [side.playback for side in self.sides if side.playback]

    def _restart(self) -> None:
        for side in self.sides:
            side.start(self.seed)

    def _next_seed(self) -> None:
        self.seed = fresh_seed()
        for side in self.sides:
            side.show.advance()

    def _step(self) -> None:
        for playback in self.playbacks:
            playback.step()

    def _next_overlay(self) -> None:
        for side in self.sides:
            side.overlay.cycle()

    def commands(self) -> list[Command]:
        return [
            *self.transport.commands(self._step),
            self.sides[0].overlay.command()._replace(run=self._next_overlay),
            Command("R", "Restart", self._restart),
            Command("N", "Next seed", self._next_seed),
            *super().commands(),
        ]

    def trouble(self) -> str:
        return next((side.feed.trouble for side in self.sides if side.feed.trouble), "")

    def update(self, seconds: float) -> None:
        super().update(seconds)
        for side in self.sides:
            side.show.update()
        numbers = [side.show.number for side in self.sides]
        if numbers != self._numbers:
            self._numbers = numbers
            self._restart()
        for side in self.sides:
            if side.playback:
                side.playback.update(seconds, self.transport.speed, self.transport.paused)
                side.overlay.update(side.playback.policy)
        if self.playbacks and all(playback.finished for playback in self.playbacks):
            self._next_seed()

    def draw(self, ui: Ui, box: Box) -> None:
        milestone = self._milestone
        if milestone and self._moments == [side.feed.moment for side in self.sides]:
            header(ui.canvas, box, milestone.title, milestone.evidence)
            titles = ["Before", "After, from the same start"]
        else:
            header(ui.canvas, box, "Side by side", "Both play from the same start. Drag a timeline to change an age.")
            titles = [side.feed.run.name for side in self.sides]
        hint = box.cut_bottom(18, 2)
        for index, half in enumerate(box.columns(1, 1, gap=2 * GAP)):
            self.sides[index].draw(ui, half, f"timeline {index}", titles[index])
        widgets.hint_line(ui, hint)


def open_side_by_side(
    window: Window,
    runs: Sequence[Run],
    moments: Sequence[Path | None] = (None, None),
    milestone: Milestone | None = None,
) -> None:
    window.open("Loading both", lambda: SideBySide(window, runs, moments, milestone))
