"""One game in progress, with a record of its actions. In a race each player has a board, dealt from the same seed."""

import copy
from collections.abc import Mapping, Sequence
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
        self.setup, self.settings = setup, setup.settings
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

    def score(self, player: int) -> int:
        return int(self.batch.scores[self.place(player)])

    @property
    def over(self) -> bool:
        length = self.setup.length
        if self.turn >= (length.steps or MOST_TURNS):
            return True
        return not self.playing(0) if length.measured else bool(self.batch.states["over"].all())

    def choices(self, players: Sequence[Player | None], orders: Mapping[int, int]) -> Array:
        """Everyone's action: a given order, else the player's choice. A seat with neither carries on."""
        actions = np.zeros(len(players), np.int8)
        for index, player in enumerate(players):
            if index in orders:
                actions[index] = orders[index]
            elif self.playing(index):
                actions[index] = (player.act if player else self.batch.engine.default_action)(self.view(index))[0]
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
        (board, seat), batch = self.place(player), self.batch
        state, score = batch.states[board : board + 1], self.score(player)
        measures = {name: float(values[0]) for name, values in batch.engine.measure(state, np.array([seat])).items()}
        if not self.playing(player):
            ending = self.settings.endings[batch.endings[board, seat] - 1]
        elif self.over:
            ending = "time up"
        else:
            ending, score = "quit", score + batch.engine.forfeit(state[0])
        measures[self.settings.score] = score
        return Outcome(score, player in self.winners(), ending, int(state["turn"][0]), measures)

    def replay(self) -> Replay:
        return Replay(self.setup, np.frombuffer(bytes(self.record), np.int8).reshape(-1, len(self.setup.names)))

    def copy(self) -> "Match":
        twin = copy.copy(self)
        twin.batch, twin.record = self.batch.copy(), self.record.copy()
        return twin


class ReplayCursor:
    """A replay that can be wound to any turn."""

    KEYFRAMES = 500

    def __init__(self, replay: Replay) -> None:
        self.replay, self.turns = replay, len(replay.actions)
        self.match = Match(replay.setup)
        self._spacing = max(self.turns // self.KEYFRAMES, 50)
        self._keyframes = [self.match.batch.copy()]

    def seek(self, turn: int) -> Match:
        turn, match = min(max(turn, 0), self.turns), self.match
        nearest = min(turn // self._spacing, len(self._keyframes) - 1)
        if not nearest * self._spacing <= match.turn <= turn:
            match.batch = self._keyframes[nearest].copy()
            match.record = bytearray(self.replay.actions[: nearest * self._spacing].tobytes())
        for played in range(match.turn, turn):
            match.play(self.replay.actions[played])
            if played + 1 == len(self._keyframes) * self._spacing:
                self._keyframes.append(match.batch.copy())
        return match


def rerun(replay: Replay) -> Match:
    """The game played through. Actions past its end are a sign of tampering, and are refused."""
    match = Match(replay.setup)
    for actions in replay.actions:
        if match.over:
            raise ValueError("its actions go on after the game has ended")
        match.play(actions)
    return match
