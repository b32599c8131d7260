"""Plays a replay again: to any of its turns, or through to its end."""

from collections.abc import Mapping

from game.core.players import Script
from game.session.match import Match
from game.session.replay import Replay


class ReplayCursor:
    """A replay that can be wound to any turn."""

    KEYFRAMES = 500

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.turns = len(replay.actions)
        self.match = Match(replay.setup)
        self._spacing = max(self.turns // self.KEYFRAMES, 50)
        self._keyframes = [self.match.batch.copy()]

    def seek(self, turn: int) -> Match:
        match = self.match
        turn = min(max(turn, 0), self.turns)
        nearest = min(turn // self._spacing, len(self._keyframes) - 1)
        if not nearest * self._spacing <= match.turn <= turn:
            match.batch = self._keyframes[nearest].copy()
            match.record = bytearray(self.replay.actions[: nearest * self._spacing].tobytes())
        for played in range(match.turn, turn):
            match.play(self.replay.actions[played])
            if played + 1 == len(self._keyframes) * self._spacing:
                self._keyframes.append(match.batch.copy())
        return match


def rerun(replay: Replay, scripts: Mapping[int, Script] | None = None) -> Match:
    """The game played through. Signs of tampering are refused.

    They are actions past its end, and any that differs from that player's script in `scripts`.
    """
    match = Match(replay.setup)
    for actions in replay.actions:
        if match.over:
            raise ValueError("its actions go on after the game has ended")
        for player, script in (scripts or {}).items():
            if match.playing(player) and script.act(match.view(player))[0] != actions[player]:
                raise ValueError(f"its '{script.name}' rival did not play its script on turn {match.turn + 1}")
        match.play(actions)
    return match
