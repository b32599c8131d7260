"""Scores out to a spreadsheet, and in from another machine."""

import datetime
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from game.errors import UserError
from game.files import tidy_name
from game.match import rerun
from game.scores.baselines import Standing
from game.scores.protocol import SET_SIZE
from game.scores.store import Scores, insert, is_date, people_in, replay_with, result_columns, set_seeds
from game.spreadsheet import Text, write_csv
from game.terms import read_terms

COLUMNS = (
    "game_id", "person_id", "name", "kind", "level", "attempt", "number", "game", "rules", "size", "maze", "opponents",
    "pace", "step_limit", "seed", "started", "ending", "score", "won", "turns", "fill",
)  # fmt: skip
_FIELDS = {
    "people": ("id", "name"),
    "sets": ("id", "person", "level", "terms", "size", "attempt", "started"),
    "games": ("id", "person", "kind", "terms", "set_id", "number", "seed", "player", "started", "ending", "score",
              "won", "turns", "fill"),
}  # fmt: skip


def export(scores: Scores, path: Path) -> int:
    """Writes a row for each game, and returns how many."""
    with scores.reading() as db:
        query = """SELECT games.*, name, level, attempt FROM games LEFT JOIN people ON games.person = people.id
            LEFT JOIN sets ON set_id = sets.id ORDER BY games.started"""
        games = db.execute(query).fetchall()

    def rows() -> Iterator[list[object]]:
        for game in games:
            terms = scores.terms(game["terms"])
            started = datetime.datetime.fromtimestamp(scores.date(game["started"]), datetime.UTC)
            row = dict(game) | terms.settings.stored() | {
                "game_id": game["id"], "person_id": game["person"], "name": Text(game["name"] or ""),
                "number": None if game["number"] is None else game["number"] + 1,
                "opponents": Text(", ".join(terms.rivals)) if terms.rivals else None, "pace": terms.pace,
                "step_limit": terms.length.steps or None, "ending": game["ending"] or "unfinished",
                "started": started.isoformat(timespec="seconds"),
            }  # fmt: skip
            yield [row.get(column) for column in COLUMNS]

    write_csv(path, COLUMNS, rows())
    return len(games)


def export_standings(standings: Sequence[Standing], path: Path) -> None:
    rows = ((Text(row.name), row.kind, row.note, row.games, row.mean, *(row.interval or ("", ""))) for row in standings)
    write_csv(path, ("name", "kind", "note", "games", "mean", "low", "high"), rows)


@dataclass
class Merged:
    added: int = 0
    already_here: int = 0
    people_added: int = 0
    refused: list[dict[str, str]] = field(default_factory=list)


def _verify(game: dict[str, Any], of_set: dict[str, Any] | None, packed: bytes | None) -> None:
    """Raises `ValueError` unless the game is what it claims to be."""
    terms = read_terms(game["terms"])
    if not is_date(game["started"]) or game["terms"] != terms.key():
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
    if (replay.setup.settings, replay.setup.seed, replay.setup.length) != (terms.settings, game["seed"], terms.length):
        raise ValueError("its replay is of another game")
    for name, value in result_columns(rerun(replay), game["player"]).items():
        if game[name] != value:
            raise ValueError(f"its replay gives {name} {value}, not {game[name]}")


def _rows(db: sqlite3.Connection, table: str) -> dict[str, dict[str, Any]]:
    return {row["id"]: dict(row) for row in db.execute(f"SELECT {', '.join(_FIELDS[table])} FROM {table}")}


def merge(scores: Scores, path: Path) -> Merged:
    """Adds the games in another database that replay to their stated result. People are told apart by id."""
    if not path.is_file() or not path.stat().st_size:
        raise UserError(f"There is no score database at {path}." if not path.is_file() else f"{path} is empty.")
    with scores.reading() as db:
        finished = dict(db.execute("SELECT id, ending IS NOT NULL FROM games").fetchall())
    merged, sound = Merged(), []

    def refuse(game: dict[str, Any], error: Exception) -> None:
        name = people.get(game["person"], {}).get("name", "nobody")
        merged.refused.append({"game": str(game["id"]), "name": str(name), "reason": str(error)})

    with Scores(path).reading() as theirs:
        people, sets = _rows(theirs, "people"), _rows(theirs, "sets")
        for game in _rows(theirs, "games").values():
            if game["id"] in finished and (finished[game["id"]] or game["ending"] is None):
                merged.already_here += 1
                continue
            packed = theirs.execute("SELECT max(replay) FROM replays WHERE id = ?", (game["id"],)).fetchone()[0]
            try:
                tidy_name(people[game["person"]]["name"])
                _verify(game, sets.get(game["set_id"]), packed)
                sound.append((game, packed))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                refuse(game, error)

    with scores.writing() as db:  # held only now, so that a window can go on saving while games are replayed
        before = len(people_in(db))
        for game, packed in sound:
            db.execute("SAVEPOINT game")
            try:
                _add(db, game, people[game["person"]], sets.get(game["set_id"]), packed)
                merged.added += 1
            except sqlite3.IntegrityError as error:
                db.execute("ROLLBACK TO game")
                refuse(game, ValueError(f"it clashes with a game that is here ({error})"))
            db.execute("RELEASE game")
        merged.people_added = len(people_in(db)) - before
    return merged


def _add(
    db: sqlite3.Connection,
    game: dict[str, Any],
    person: dict[str, Any],
    of_set: dict[str, Any] | None,
    packed: bytes | None,
) -> None:
    for table, row in (("people", person | {"local": 0}), ("sets", of_set)):
        if row and not db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (row["id"],)).fetchone():
            insert(db, table, row)
    db.execute("DELETE FROM games WHERE id = ? AND ending IS NULL", (game["id"],))  # it has since been finished
    insert(db, "games", game)
    if packed is not None:
        insert(db, "replays", {"id": game["id"], "replay": packed})
