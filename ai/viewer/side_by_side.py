"""Two moments, or two runs, playing the same seed."""

from collections.abc import Sequence
from pathlib import Path

from ai.training.run_folder import Run
from ai.viewer.feed import Feed
from ai.viewer.playback import Playback
from game.core.rng import fresh_seed
from game.ui.board import policy_panels
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import Repeating
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import GAP, PAD
from game.ui.toolkit.transport import Transport
from game.ui.window import Window, WindowScreen


class SideBySide(WindowScreen):
    animated = True

    def __init__(self, window: Window, runs: Sequence[Run], moments: Sequence[Path | None] = (None, None)) -> None:
        super().__init__(window)
        seed = fresh_seed()
        self.playbacks, self.transport = [Playback(Feed(run), seed) for run in runs], Transport(2)
        self.accent = self.playbacks[0].feed.plan.settings.accent
        for playback, moment in zip(self.playbacks, moments, strict=True):
            playback.feed.moment = moment
        while self._poll():
            pass
        self._moments = list(moments)

    def _poll(self) -> bool:
        more = [playback.feed.poll() for playback in self.playbacks]
        return any(more)

    def opened(self) -> None:
        self.poller = Repeating(self._poll, 0.25)

    def close(self) -> None:
        self.poller.stop()
        for playback in self.playbacks:
            playback.overlay.choose("")

    def _new_game(self, seed: int | None = None) -> None:
        seed = fresh_seed() if seed is None else seed
        for playback in self.playbacks:
            playback.new_game(seed)

    def _step(self) -> None:
        for playback in self.playbacks:
            playback.step()

    def _next_overlay(self) -> None:
        for playback in self.playbacks:
            playback.overlay.cycle()

    def commands(self) -> list[Command]:
        overlay = self.playbacks[0].overlay.command()._replace(run=self._next_overlay)
        return [
            *self.transport.commands(self._step),
            overlay,
            Command("R", "Restart", lambda: self._new_game(self.playbacks[0].seed)),
            Command("N", "Next seed", self._new_game),
            *super().commands(),
        ]

    def update(self, seconds: float) -> None:
        self.poller.check()
        if (moments := [playback.feed.moment for playback in self.playbacks]) != self._moments:
            self._moments = moments
            self._new_game(self.playbacks[0].seed)
        for playback in self.playbacks:
            playback.update(seconds, self.transport)
        if all(playback.finished for playback in self.playbacks):
            self._new_game()

    def draw(self, ui: Ui, box: Box) -> None:
        header(
            ui.canvas, box, "Side by side", "Both play the same seed. Drag a timeline to change that side's weights."
        )
        for index, (playback, half) in enumerate(zip(self.playbacks, box.columns(1, 1), strict=True)):
            actions = playback.feed.plan.settings.actions
            playback.draw_timeline(ui, half.cut_bottom(26, 6).inset(PAD, 0), f"timeline {index}", self.poller.wake)
            policy_panels.draw_action_values(
                ui,
                half.cut_bottom(46 + 18 * len(actions), GAP),
                actions,
                playback.snapshot.output if playback.snapshot else None,
            )
            playback.draw_board(ui, half, playback.feed.run.name)
