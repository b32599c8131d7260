"""What all of a run's views share: its feed, the show, and the one game that is playing."""

from typing import NamedTuple, Protocol

from ai.training.run_folder import Run
from ai.viewer.feed import Feed
from ai.viewer.games.playback import Playback
from ai.viewer.story import show
from ai.viewer.story.analysis import Analysis
from ai.viewer.story.facts import Test, result_at
from ai.viewer.story.show import Show
from game.core.batch import GameBatch
from game.core.rng import fresh_seed
from game.core.view import WON
from game.ui.board.overlay import Overlay
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.transport import Transport

USUAL_SPEED = 2
MOST_PLAYED = 8


class Played(NamedTuple):
    steps: int
    ending: str  # empty if it was left unfinished
    score: int
    won: bool


class View(Protocol):
    title: str
    key: str
    about: str

    def commands(self) -> list[Command]: ...

    def step(self) -> None: ...

    def update(self, seconds: float) -> None: ...

    def draw(self, ui: Ui, box: Box) -> None: ...

    def draw_motion(self, ui: Ui) -> bool: ...


class Viewing:
    def __init__(self, run: Run, own_name: str) -> None:
        self.feed = Feed(run)
        state = GameBatch.seeded(self.feed.plan.settings, [0]).states[0]
        self.aspect = int(state["width"]) / int(state["height"])  # of the board that the run is for
        self.analysis = Analysis(self.feed, own_name)
        self.show = Show(self.feed)
        self.transport = Transport(USUAL_SPEED)
        self.overlay = Overlay()
        self.playback: Playback | None = None
        self.played: list[Played] = []  # the last game at each of the last few ages
        self.exploring = False
        self.speed: float = USUAL_SPEED  # in this frame
        self._number = 0  # the show's, for the game that is playing

    def poll(self) -> bool:
        more = self.feed.poll()
        self.analysis.poll()
        self.show.milestones = self.analysis.milestones
        return more

    def test(self) -> Test | None:
        """The run's test at the age on show."""
        snapshot = self.show.snapshot
        return result_at(self.feed.plan.settings, self.feed.columns, snapshot.steps) if snapshot else None

    def toggle_exploring(self) -> None:
        self.exploring = not self.exploring
        if self.playback:
            self.playback.set_exploring(self.exploring)

    @property
    def is_hurried(self) -> bool:
        """Someone who has set a speed of their own sees whole games at that speed."""
        return self.show.is_hurried and self.transport.speed == USUAL_SPEED

    def step(self) -> None:
        if self.playback:
            self.playback.step()

    def _remember(self, playback: Playback) -> None:
        steps = playback.snapshot.steps
        match = playback.match
        game = Played(steps, playback.ending, match.score(0), bool(match.batch.endings[0, 0] == WON))
        earlier = [other for other in self.played if other.steps < steps]
        self.played = [*earlier, game]
        if len(self.played) > MOST_PLAYED:
            del self.played[-2]

    def play(self, seconds: float, may_hurry: bool) -> None:
        """Lets time pass in the one game, and starts the next when the show has its snapshot."""
        self.show.update()
        if self.show.snapshot and self._number != self.show.number:
            self._number = self.show.number
            self.playback = Playback(self.show.snapshot, fresh_seed(), self.feed.encoding_name, self.exploring)
        playback = self.playback
        if playback is None:
            return
        hurried = may_hurry and self.is_hurried
        self.speed = self.show.hurried_speed(playback.seconds) if hurried else self.transport.speed
        playback.update(seconds, self.speed, self.transport.paused)
        if self.overlay.kind:
            self.overlay.update(playback.policy)
        seen_enough = playback.finished and playback.seconds >= show.SHORTEST_GAME
        too_long = hurried and not playback.over and playback.seconds > show.LONGEST_GAME
        if (seen_enough or too_long) and not self.transport.paused:
            self._remember(playback)
            self.show.advance()
