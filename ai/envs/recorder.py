"""Notes how an environment's episodes went, and keeps some of them as replays, until `Watched` takes them."""

from dataclasses import dataclass, field

import numpy as np

from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import PLAYING
from game.session.replay import MOST_TURNS

REPLAYED = 0  # the one game of a batch whose actions are kept
MOST_MEASURED = 500  # episodes from one take to the next; the rest are only counted, which costs far less


@dataclass(frozen=True)
class EnvSetup:
    """What the environments of one run must share."""

    settings: Settings
    encoding: str
    hide: tuple[str, ...]
    reward: tuple[str, ...]
    opponents: tuple[str, ...]  # by seat, from seat 1


@dataclass
class Episodes:
    """What has happened since it was last taken."""

    steps: int = 0
    games: int = 0
    outcomes: list[dict[str, Array]] = field(default_factory=list)  # the measures and `ending` of some episodes each
    game: tuple[int, bytes] | None = None  # the seed and the actions of the latest that can be replayed
    masked: bool = False  # the learner asked for the action mask


class Recorder:
    def __init__(self, batch: GameBatch) -> None:
        self.batch = batch
        self.episodes = Episodes()
        self.actions = bytearray()  # of the game that is kept, by turn and seat
        self._seed: int | None = None  # unknown for a game that began before we did
        self._lengths: list[Array] = []  # of the episodes that have ended since the last take
        self._measured = 0
        self._seat_0 = np.zeros_like(batch.all_games)
        self._turns = batch.states["turn"]
        self._turns_taken = int(self._turns.sum())  # those of unfinished games that have been counted

    def before_reset(self, games: Array, seeds: Array) -> None:
        """An episode is over when it is reset, whether the rules ended it or a wrapper did."""
        if not len(games):
            return
        self._note(games)
        if games[0] == REPLAYED:
            self._seed = int(seeds[0])
            self.actions.clear()

    def _note(self, games: Array) -> None:
        turns = self._turns[games]
        self._lengths.append(turns)
        if self._measured < MOST_MEASURED:
            self._measure(games[turns > 0])
        if games[0] == REPLAYED and self._seed is not None and 0 < turns[0] <= MOST_TURNS:
            self.episodes.game = (self._seed, bytes(self.actions))

    def _measure(self, games: Array) -> None:
        if not len(games):
            return
        batch = self.batch
        outcome = {name: values[games] for name, values in batch.engine.measure(batch.states, self._seat_0).items()}
        outcome["ending"] = batch.endings[games, 0]
        self.episodes.outcomes.append(outcome)
        self._measured += len(games)

    def take(self, last: bool) -> Episodes:
        """The last time, that includes episodes that have ended and were never reset."""
        in_play = int(self._turns.sum())
        steps = int(np.concatenate([[0], *self._lengths]).sum()) + in_play - self._turns_taken
        self._turns_taken = in_play
        if last and len(ended := np.flatnonzero(self.batch.endings[:, 0] != PLAYING)):
            self._note(ended)
        taken = self.episodes
        taken.steps = steps
        taken.games = int(np.count_nonzero(np.concatenate([[0], *self._lengths])))
        self.episodes = Episodes()
        self._lengths = []
        self._measured = 0
        return taken
