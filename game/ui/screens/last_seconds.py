"""The moments before a person was knocked out, slowed down."""

from collections.abc import Callable

from game.session.match import Match
from game.session.rerunning import ReplayCursor
from game.ui.board.stage import Stage
from game.ui.screens import hud
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, header
from game.ui.window import Window, WindowScreen

SECONDS = 5
SPEED = 0.6  # times the pace that it was played at


class LastSeconds(WindowScreen):
    animated = True

    def __init__(
        self, window: Window, played: Stage, player: int, end: int, pace: float, retry: Callable[[Match], object]
    ) -> None:
        """`end` is the turn in which the player died. `retry` is given the game as it stood five seconds before."""
        super().__init__(window)
        self.played = played
        self.accent = played.match.settings.accent
        self.player = player
        self.end = end
        self.pace = pace
        self.retry = retry
        self.replay = played.match.replay()
        self.start = ReplayCursor(self.replay).seek(end - round(SECONDS * pace))
        self._rewind()

    def _rewind(self) -> None:
        self.stage = Stage(self.start.copy())
        self.stage.abouts = self.played.abouts
        self.stage.featured = self.played.featured
        self.stage.hints = True

    def _try_again(self) -> None:
        self.window.pop()
        self.retry(self.start)

    def commands(self) -> list[Command]:
        again = [Command("R", "Watch again", self._rewind), Command("T", "Try it from there", self._try_again)]
        return [*again, *super().commands()]

    def update(self, seconds: float) -> None:
        turn = self.stage.match.turn
        if self.stage.advance(seconds, self.pace * SPEED) and turn < self.end:
            for sound in self.stage.play_on_time(self.replay.actions[turn]):
                self.window.play(sound)

    def draw(self, ui: Ui, box: Box) -> None:
        bar = header(ui.canvas, box, "The last five seconds", hud.cause_of_death(self.played, self.player), keep=240)
        share = (self.stage.match.turn - self.start.turn) / max(self.end - self.start.turn, 1)
        widgets.progress(ui, bar.centred(bar.w, 6), share)
        self.stage.draw_with_cards(ui.canvas, box, ui.calm)
        if share in (0, 1) or self.stage.now < 1:
            hud.draw_name_tag(ui.canvas, self.stage, self.player, self.replay.setup.names[self.player])
