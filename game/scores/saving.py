"""Saves the games of a session as they are played."""

import dataclasses

from game.scores.store import RecordedSet, Scores, set_seeds
from game.session.match import Match
from game.session.session import Session, SessionSpec, measured_session


def set_session(recorded: RecordedSet) -> SessionSpec:
    """The games of a set that are still to be played."""
    spec = measured_session(recorded.person.name, recorded.conditions, "set")
    return dataclasses.replace(spec, set_seeds=tuple(set_seeds(recorded.size)), first_number=recorded.begun)


class Saver:
    def __init__(self, session: Session, scores: Scores, recorded: RecordedSet | None = None) -> None:
        self.session = session
        self.scores = scores
        self.recorded = recorded
        self._match: Match | None = None
        self._game_ids: dict[int, str] = {}  # by player
        self._saved_turns: dict[int, int] = {}  # by player

    def _follow_session(self) -> Match:
        if self._match is not self.session.match:
            self._game_ids.clear()
            self._saved_turns.clear()
        self._match = self.session.match
        return self._match

    def _game_id(self, player: int) -> str:
        """Puts the player's game on record, if it is not yet."""
        if player not in self._game_ids:
            spec = self.session.spec
            person = self.recorded.person if self.recorded else self.scores.person(spec.seats[player].name)
            place = (self.recorded.id, self.session.number) if self.recorded else None
            seed = self.session.match.setup.seed
            conditions = spec.conditions(player)
            self._game_ids[player] = self.scores.begin(person, spec.kind, conditions, seed, player, place, spec.rung)
        return self._game_ids[player]

    def begin(self) -> None:
        """Before the first turn. A scored game is on record from here on, so that a bad one cannot be dropped."""
        is_new = self._match is not self.session.match
        self._follow_session()
        if is_new and self.recorded and self.session.spec.kind == "practice":
            self.scores.count_practice(self.recorded)
        if self.session.spec.scored:
            for player in self.session.spec.people:
                self._game_id(player)

    def save(self, leaving: bool = False) -> None:
        """Saves each person whose game has ended, and again at the match's end, since their bombs may still score."""
        if self.session.spec.kind == "practice":
            return
        match = self._follow_session()
        for player in self.session.spec.people:
            if player in self._saved_turns:
                is_due = match.over and self._saved_turns[player] < match.turn
            else:
                is_due = match.over or not match.playing(player) or (leaving and player in self._game_ids)
            if is_due:
                self.scores.finish(self._game_id(player), match, player, bool(self.session.spec.rung))
                self._saved_turns[player] = match.turn
