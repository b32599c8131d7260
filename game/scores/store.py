"""Saves people's games. Each change is one transaction, so it is on disk whole before the call returns."""

import contextlib
import itertools
import sqlite3
import time
import uuid
from collections.abc import Sized
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.core.rng import game_seeds
from game.options.errors import UserError, pick, plain
from game.scores import database
from game.scores.attempts import number_attempts
from game.scores.protocol import EXPERIENCE_LEVELS, SET_SIZE
from game.session.conditions import Conditions, read_conditions
from game.session.match import Match
from game.session.replay import Replay, unpack
from game.storage.folders import saves
from game.storage.formats import DAMAGE, opening
from game.storage.names import tidy_name


def set_seeds(count: int) -> list[int]:
    """Everyone's sets use these, in this order."""
    return game_seeds("baseline", 0, count).tolist()


def is_date(timestamp: float) -> bool:
    return 0 <= timestamp < 2**33


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    label: str  # the name, with the start of the id where another person has the same


@dataclass(frozen=True)
class RecordedSet:
    id: str
    person: Person
    level: str
    conditions: Conditions
    size: int
    attempt: int
    begun: int  # games begun: one that was cut off is not played again
    practice_games: int | None  # None if they were not counted

    @property
    def is_part_way(self) -> bool:
        return 0 < self.begun < self.size


@dataclass(frozen=True)
class SavedGame:
    id: str
    person: Person
    kind: str
    conditions: Conditions
    started: float
    ending: str | None  # None if it was cut off
    score: int | None
    player: int


def result_columns(match: Match, player: int, on_ladder: bool = False) -> dict[str, Any]:
    outcome = match.outcome(player)
    return {
        "ending": outcome.ending,
        "score": outcome.score,
        "won": int(outcome.won),
        "turns": outcome.turns,
        "fill": outcome.measures.get("fill"),
        "knockouts": match.knockouts(player) if on_ladder else None,
    }


def replay_with(packed: bytes, player: int) -> Replay:
    replay = unpack(packed)
    if not 0 <= player < len(replay.setup.names):
        raise ValueError("its player is not in the replay")
    return replay


def placeholders(values: Sized) -> str:
    return ", ".join("?" * len(values))


def insert(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> None:
    """The table's and the columns' names are ours. Values are always bound."""
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({placeholders(row)})", tuple(row.values()))


def people_in(db: sqlite3.Connection) -> dict[str, Person]:
    rows = db.execute("SELECT id, name FROM people ORDER BY local DESC, name").fetchall()
    people = {}
    seen = set()
    for id_, name in rows:
        people[id_] = Person(id_, name, f"{name} #{id_[:4]}" if plain(name) in seen else name)
        seen.add(plain(name))
    return people


def local_person(db: sqlite3.Connection, name: str) -> str | None:
    """The id of whoever was first met on this machine under that name."""
    people = db.execute("SELECT id, name FROM people WHERE local").fetchall()
    return next((id_ for id_, known in people if plain(known) == plain(name)), None)


class Scores:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or saves() / "scores.db"

    def reading(self) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        return database.reading(self.path)

    def writing(self) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        return database.writing(self.path)

    def people(self) -> list[Person]:
        with self.reading() as db:
            return sorted(people_in(db).values(), key=lambda person: plain(person.label))

    def person(self, name: str) -> Person:
        """Who is at this machine under that name. Someone merged in from another machine is another person."""
        name = tidy_name(name)
        with self.writing() as db:
            id_ = local_person(db, name)
            if id_ is None:
                id_ = str(uuid.uuid4())
                insert(db, "people", {"id": id_, "name": name, "local": 1})
            return people_in(db)[id_]

    def rename(self, person: Person, name: str) -> None:
        name = tidy_name(name)
        with self.writing() as db:
            if any(plain(other.name) == plain(name) for other in people_in(db).values() if other.id != person.id):
                raise UserError(f"Someone else is called '{name}'. Choose another name.")
            db.execute("UPDATE people SET name = ? WHERE id = ?", (name, person.id))

    def remove(self, person: Person) -> None:
        """With all their games."""
        with self.writing() as db:
            db.execute("DELETE FROM people WHERE id = ?", (person.id,))

    def sets(self) -> list[RecordedSet]:
        """Newest first."""
        begun = "SELECT count(*) FROM games WHERE set_id = sets.id"
        columns = f"id, person, level, terms, size, attempt, ({begun}), practice_games"
        query = f"SELECT {columns} FROM sets ORDER BY started DESC"
        with self.reading() as db:
            people = people_in(db)
            return [
                RecordedSet(id_, people[person], level, self.conditions(key), *counts)
                for id_, person, level, key, *counts in db.execute(query)
            ]

    def conditions(self, key: str) -> Conditions:
        try:
            return read_conditions(key)
        except DAMAGE as error:
            raise UserError(f"The score database {self.path} is damaged: {error}") from error

    def _keys(self, db: sqlite3.Connection, kind: str) -> list[str]:
        return [key for (key,) in db.execute("SELECT DISTINCT terms FROM games WHERE kind = ?", (kind,))]

    def keys_meaning(self, conditions: Conditions, kind: str) -> list[str]:
        """Every form in which games of this kind have these conditions stored."""
        with self.reading() as db:
            return [key for key in self._keys(db, kind) if self.conditions(key) == conditions]

    def date(self, timestamp: float) -> float:
        if not is_date(timestamp):
            raise UserError(f"The score database {self.path} is damaged: {timestamp} is not a date.")
        return timestamp

    def open_set(self, person: Person, level: str, conditions: Conditions, size: int) -> RecordedSet:
        """The person's unfinished set under these conditions, or else a new one.

        Having met these seeds before, at any pace, makes it a later attempt.
        """
        own_sets = [
            known
            for known in self.sets()
            if known.person.id == person.id and known.conditions.settings == conditions.settings
        ]
        for known in own_sets:
            if known.conditions == conditions and known.is_part_way:
                return known
        not_begun = itertools.takewhile(lambda known: not known.begun, own_sets)  # left after any practice
        row = {
            "id": str(uuid.uuid4()),
            "person": person.id,
            "level": pick(level, EXPERIENCE_LEVELS, "level"),
            "terms": conditions.key(),
            "size": SET_SIZE.read("games", size),
            "attempt": 1 + sum(known.begun > 0 for known in own_sets),
            "practice_games": max((known.practice_games or 0 for known in not_begun), default=0),
            "started": time.time(),
        }
        with self.writing() as db:
            insert(db, "sets", row)
        return next(known for known in self.sets() if known.id == row["id"])

    def count_practice(self, of_set: RecordedSet) -> None:
        with self.writing() as db:
            db.execute("UPDATE sets SET practice_games = coalesce(practice_games, 0) + 1 WHERE id = ?", (of_set.id,))

    def begin(
        self,
        person: Person,
        kind: str,
        conditions: Conditions,
        seed: int,
        player: int = 0,
        place: tuple[str, int] | None = None,
        rung: str | None = None,
    ) -> str:
        """Saves that a game has started, and returns its id. `place` is its set and its number there."""
        set_id, number = place or (None, None)
        row = {
            "id": str(uuid.uuid4()),
            "person": person.id,
            "kind": kind,
            "terms": conditions.key(),
            "set_id": set_id,
            "number": number,
            "seed": seed,
            "player": player,
            "rung": rung,
            "started": time.time(),
        }
        with self.writing() as db:
            if db.execute("SELECT 1 FROM games WHERE set_id = ? AND number = ?", (set_id, number)).fetchone():
                raise UserError("Another window is already playing this game of the set.")
            insert(db, "games", row)
            if number == 0:  # another set may have been begun or merged in since this one was opened
                number_attempts(db, person.id)
        return str(row["id"])

    def finish(self, game: str, match: Match, player: int, on_ladder: bool = False) -> None:
        columns = result_columns(match, player, on_ladder)
        with self.writing() as db:
            changes = ", ".join(f"{name} = ?" for name in columns)
            if not db.execute(f"UPDATE games SET {changes} WHERE id = ?", (*columns.values(), game)).rowcount:
                raise UserError("This game's player was removed from the scores while it was played.")
            db.execute("INSERT OR REPLACE INTO replays VALUES (?, ?)", (game, match.replay().pack()))

    def _games(self, clause: str, values: tuple[Any, ...]) -> list[SavedGame]:
        query = f"SELECT id, person, kind, terms, started, ending, score, player FROM games {clause}"
        with self.reading() as db:
            people = people_in(db)
            return [
                SavedGame(id_, people[person], kind, self.conditions(key), self.date(started), *result)
                for id_, person, kind, key, started, *result in db.execute(query, values)
            ]

    def recent(self, count: int, skip: int = 0) -> list[SavedGame]:
        return self._games("ORDER BY started DESC LIMIT ? OFFSET ?", (count, skip))

    def finished(self) -> list[SavedGame]:
        """Oldest first."""
        return self._games("WHERE ending IS NOT NULL ORDER BY started, id", ())

    def count(self) -> int:
        with self.reading() as db:
            return db.execute("SELECT count(*) FROM games").fetchone()[0]

    def high_scores(self, conditions: Conditions, count: int = 10) -> list[SavedGame]:
        keys = self.keys_meaning(conditions, "casual")
        matching = f"kind = 'casual' AND terms IN ({placeholders(keys)}) AND score IS NOT NULL"
        return self._games(f"WHERE {matching} ORDER BY score DESC LIMIT ?", (*keys, count))

    def conditions_played(self, kind: str) -> list[Conditions]:
        with self.reading() as db:
            return list(dict.fromkeys(self.conditions(key) for key in self._keys(db, kind)))

    def replay(self, game: str) -> Replay:
        query = "SELECT replay, player FROM games LEFT JOIN replays USING (id) WHERE id = ?"
        with self.reading() as db:
            row = db.execute(query, (game,)).fetchone()
        if row is None:
            raise UserError(f"There is no game '{game}' in {self.path}.")
        if row["replay"] is None:
            raise UserError("That game was cut off before it ended, so it has no replay.")
        with opening(self.path, "score database"):
            return replay_with(row["replay"], row["player"])
