"""One game in progress, with a record of its actions. In a race each player has a board, made from the same seed."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Player
from game.core.view import PLAYING, WON, View
from game.session.replay import MOST_TURNS, Replay, Setup


@dataclass(frozen=True)
class Outcome:
    """How the game went for one player."""

    score: int
    won: bool
    ending: str
    turns: int
    measures: dict[str, float]


class Match:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.settings = setup.settings
        self.batch = GameBatch.seeded(setup.settings, [setup.seed] * setup.boards)
        self.record = bytearray()  # each turn's actions, by player

    @property
    def turn(self) -> int:
        return len(self.record) // len(self.setup.names)

    def place(self, player: int) -> tuple[int, int]:
        """The player's board and seat."""
        return divmod(player, self.batch.seats)

    def view(self, player: int) -> View:
        board, seat = self.place(player)
        return self.batch.view(np.array([board]), seat)

    def playing(self, player: int) -> bool:
        return bool(self.batch.endings[self.place(player)] == PLAYING)

    def position(self, player: int) -> tuple[int, int]:
        place = self.place(player)
        return int(self.batch.x[place]), int(self.batch.y[place])

    def default_action(self, player: int) -> int:
        """What the player does if given no order."""
        return int(self.batch.engine.default_action(self.view(player))[0])

    def _trial(self, player: int, actions: Sequence[int]) -> Iterator["Match"]:
        """A copy of the match after each of these actions in turn, while the others give no orders."""
        trial = self.copy()
        nobody = [None] * len(self.setup.names)
        for action in actions:
            trial.play(trial.choices(nobody, {player: action}))
            yield trial

    def would_move(self, player: int, action: int) -> bool:
        """Whether the action would take the player to another tile."""
        return next(self._trial(player, [action])).position(player) != self.position(player)

    def would_matter(self, player: int, action: int) -> bool:
        """Whether the action would do anything that giving no order would not."""
        ordered = next(self._trial(player, [action]))
        left_alone = next(self._trial(player, [self.default_action(player)]))
        return ordered.batch.states.tobytes() != left_alone.batch.states.tobytes()

    def can_walk(self, player: int, route: Sequence[int]) -> bool:
        """Whether no move of the route is blocked, and the player lives to make the last. A kick is not blocked."""
        for made, trial in enumerate(self._trial(player, route), 1):
            if trial.last_events(player, "blocked") or (made < len(route) and not trial.playing(player)):
                return False
        return True

    def last_events(self, player: int, event: str) -> int:
        """How often the event happened to the player in the last turn. 0 in a game that has no such event."""
        if event not in self.settings.events:
            return 0
        return int(self.batch.events[self.place(player)][self.settings.events.index(event)])

    def killers(self, player: int) -> list[int]:
        """Those on the player's board who caused their death, which may include themselves."""
        if not self.settings.has_opponents:
            return []
        bits = int(self.batch.states["killers"][self.place(player)])
        return [seat for seat in range(self.batch.seats) if bits >> seat & 1]

    def knockouts(self, player: int) -> int:
        """In the whole game, which it plays through again."""
        again = Match(self.setup)
        total = 0
        for actions in self.replay().actions:
            again.play(actions)
            total += again.last_events(player, "kill")
        return total

    def score(self, player: int) -> int:
        return int(self.batch.scores[self.place(player)])

    @property
    def over(self) -> bool:
        length = self.setup.length
        if self.turn >= (length.steps or MOST_TURNS):
            return True
        return not self.playing(0) if length.measured else bool(self.batch.states["over"].all())

    def choices(self, players: Sequence[Player | None], orders: Mapping[int, int]) -> Array:
        """Everyone's action: a given order, else the player's choice. With neither, the default action."""
        actions = np.zeros(len(players), np.int8)
        for index, player in enumerate(players):
            if index in orders:
                actions[index] = orders[index]
            elif self.playing(index):
                actions[index] = player.act(self.view(index))[0] if player else self.default_action(index)
        return actions

    def play(self, actions: Array) -> None:
        self.batch.actions.flat[:] = actions
        self.batch.step(self.batch.all_games)
        self.record += self.batch.actions.tobytes()

    def winners(self) -> list[int]:
        """The last survivor, or in a race the single highest score."""
        if self.setup.boards == 1:
            return np.flatnonzero(self.batch.endings == WON).tolist()
        best = np.flatnonzero(self.batch.scores == self.batch.scores.max()).tolist()
        return best if self.over and len(best) == 1 else []

    def outcome(self, player: int) -> Outcome:
        """Leaving a game that is still going counts as a death at that point."""
        batch = self.batch
        board, seat = self.place(player)
        state = batch.states[board : board + 1]
        score = self.score(player)
        measures = {name: float(values[0]) for name, values in batch.engine.measure(state, np.array([seat])).items()}
        if not self.playing(player):
            ending = self.settings.endings[batch.endings[board, seat] - 1]
        elif self.over:
            ending = "time up"
        else:
            ending = "quit"
            score += batch.engine.forfeit(state[0])
        measures[self.settings.score] = score
        return Outcome(score, player in self.winners(), ending, int(state["turn"][0]), measures)

    def replay(self) -> Replay:
        return Replay(self.setup, np.frombuffer(bytes(self.record), np.int8).reshape(-1, len(self.setup.names)))

    def copy(self) -> "Match":
        twin = copy.copy(self)
        twin.batch = self.batch.copy()
        twin.record = self.record.copy()
        return twin
