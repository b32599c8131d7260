"""Takes in other machines' scores, each checked against its replay."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from game.options.errors import UserError
from game.scores.protocol import SET_SIZE
from game.scores.store import Scores, insert, is_date, people_in, replay_with, result_columns, set_seeds
from game.session.conditions import read_conditions
from game.session.match import rerun
from game.storage.names import tidy_name

Row = dict[str, Any]
_FIELDS = {
    "people": ("id", "name"),
    "sets": ("id", "person", "level", "terms", "size", "attempt", "started"),
    "games": ("id", "person", "kind", "terms", "set_id", "number", "seed", "player", "started", "ending", "score",
              "won", "turns", "fill"),
}  # fmt: skip


class Claim(NamedTuple):
    """A game in another database, with the rows that it depends on."""

    game: Row
    person: Row | None
    of_set: Row | None
    packed: bytes | None


@dataclass
class Merged:
    added: int = 0
    already_here: int = 0
    people_added: int = 0
    refused: list[dict[str, str]] = field(default_factory=list)

    def refuse(self, claim: Claim, reason: str) -> None:
        name = claim.person["name"] if claim.person else "nobody"
        self.refused.append({"game": str(claim.game["id"]), "name": str(name), "reason": reason})


def _verify(game: Row, person: Row | None, of_set: Row | None, packed: bytes | None) -> None:
    """Raises `ValueError` unless the game is what it claims to be."""
    if person is None:
        raise ValueError("its person is missing")
    tidy_name(person["name"])
    conditions = read_conditions(game["terms"])
    if not is_date(game["started"]) or game["terms"] != conditions.key():
        raise ValueError("its date or terms are not ones that the program writes")
    if (game["kind"] == "set") != (of_set is not None):
        raise ValueError("its set is missing")
    if of_set:
        if (of_set["person"], of_set["terms"]) != (game["person"], game["terms"]):
            raise ValueError("it does not match its set")
        if (
            not 0 <= game["number"] < min(of_set["size"], SET_SIZE.high)
            or game["seed"] != set_seeds(game["number"] + 1)[-1]
        ):
            raise ValueError("it was not played on the set's seed")
    if game["ending"] is None and game["score"] is None:
        return  # cut off by a crash: it claims nothing
    if packed is None:
        raise ValueError("it has no replay")
    replay = replay_with(packed, game["player"])
    if (replay.setup.settings, replay.setup.seed, replay.setup.length) != (
        conditions.settings,
        game["seed"],
        conditions.length,
    ):
        raise ValueError("its replay is of another game")
    for name, value in result_columns(rerun(replay), game["player"]).items():
        if game[name] != value:
            raise ValueError(f"its replay gives {name} {value}, not {game[name]}")


def _rows(db: sqlite3.Connection, table: str) -> dict[str, Row]:
    return {row["id"]: dict(row) for row in db.execute(f"SELECT {', '.join(_FIELDS[table])} FROM {table}")}


def _claims(path: Path) -> list[Claim]:
    if not path.is_file() or not path.stat().st_size:
        raise UserError(f"There is no score database at {path}." if not path.is_file() else f"{path} is empty.")
    with Scores(path).reading() as db:
        people, sets = _rows(db, "people"), _rows(db, "sets")
        replays = dict(db.execute("SELECT id, replay FROM replays").fetchall())
        return [
            Claim(game, people.get(game["person"]), sets.get(game["set_id"]), replays.get(id_))
            for id_, game in _rows(db, "games").items()
        ]


def merge(scores: Scores, paths: Sequence[Path], on_progress: Callable[[float], None] = lambda share: None) -> Merged:
    """Adds the games in other databases that replay to their stated result. People are told apart by id.

    If any of the files cannot be read, nothing is added.
    """
    claims, merged, sound = [claim for path in paths for claim in _claims(path)], Merged(), {}
    with scores.reading() as db:
        finished = dict(db.execute("SELECT id, ending IS NOT NULL FROM games").fetchall())
    for number, claim in enumerate(claims):
        id_, has_ended = claim.game["id"], claim.game["ending"] is not None
        if id_ in finished and (finished[id_] or not has_ended):
            merged.already_here += 1
            continue
        try:
            _verify(*claim)
            sound[id_], finished[id_] = claim, has_ended
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            merged.refuse(claim, str(error))
        on_progress(number / len(claims))
    with scores.writing() as db:  # held only now, so that a window can go on saving while games are replayed
        before = len(people_in(db))
        for claim in sound.values():
            db.execute("SAVEPOINT game")
            try:
                _add(db, *claim)
                merged.added += 1
            except sqlite3.IntegrityError as error:
                db.execute("ROLLBACK TO game")
                merged.refuse(claim, f"it clashes with a game that is here ({error})")
            db.execute("RELEASE game")
        merged.people_added = len(people_in(db)) - before
    return merged


def _add(db: sqlite3.Connection, game: Row, person: Row | None, of_set: Row | None, packed: bytes | None) -> None:
    for table, row in (("people", person and person | {"local": 0}), ("sets", of_set)):
        if row and not db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (row["id"],)).fetchone():
            insert(db, table, row)
    db.execute("DELETE FROM games WHERE id = ? AND ending IS NULL", (game["id"],))  # it has since been finished
    insert(db, "games", game)
    if packed is not None:
        insert(db, "replays", {"id": game["id"], "replay": packed})
