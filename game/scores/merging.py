"""Takes in other machines' scores, each checked against its replay."""

import collections
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from game.options.errors import UserError
from game.scores.attempts import number_attempts
from game.scores.database import reading_foreign
from game.scores.identity import derived_id, person_here
from game.scores.store import Scores, insert, people_in
from game.scores.verifying import Claim, Row, verify
from game.session.conditions import read_conditions
from game.storage.formats import DAMAGE

SUFFIX = ".db"
MOST_FILES = 1000
_COLUMNS = {
    "people": "id, name",
    "sets": "id, person, level, terms, size, attempt, started, practice_games",
    "games": """id, person, kind, terms, set_id, number, seed, player, started, ending, score, won, turns, fill,
        rung, knockouts""",
}


@dataclass
class Merged:
    added: int = 0
    already_here: int = 0
    people_added: int = 0
    refused: list[dict[str, str]] = field(default_factory=list)

    def refuse(self, claim: Claim, reason: str) -> None:
        name = claim.person.get("name", "nobody")
        self.refused.append({"game": str(claim.game["id"]), "name": str(name), "reason": reason})


def score_files(path: Path) -> list[Path]:
    """In a folder, those that are in it or one folder down, as a class's are when each has a folder."""
    if not path.is_dir():
        return [path]
    found = [file for file in (*path.glob("*"), *path.glob("*/*")) if file.suffix.lower() == SUFFIX]
    files = sorted(file for file in found if not _is_left_by_system(file))
    if not 0 < len(files) <= MOST_FILES:
        raise UserError(f"{path} has {len(files):,} {SUFFIX} files. Merging takes 1 to {MOST_FILES:,} at a time.")
    return files


def _is_left_by_system(file: Path) -> bool:
    """macOS puts `._NAME` beside each file on a memory stick or in a zip, and Windows keeps thumbnails."""
    return file.name.startswith("._") or file.name.lower() in ("thumbs.db", "ehthumbs.db")


def _rows(db: sqlite3.Connection, table: str) -> dict[str, Row]:
    return {row["id"]: dict(row) for row in db.execute(f"SELECT {_COLUMNS[table]} FROM {table}")}


def _claims(path: Path) -> list[Claim]:
    if not path.is_file():
        raise UserError(f"There is no score database at {path}.")
    if not path.stat().st_size:
        raise UserError(f"{path} is empty.")
    with reading_foreign(path) as db:
        people = _rows(db, "people")
        sets = _rows(db, "sets")
        replays = dict(db.execute("SELECT id, replay FROM replays").fetchall())
        return [
            Claim(game, people.get(game["person"], {}), sets.get(game["set_id"], {}), replays.get(game_id))
            for game_id, game in _rows(db, "games").items()
        ]


def merge(scores: Scores, paths: Sequence[Path], on_progress: Callable[[float], None] = lambda share: None) -> Merged:
    """Adds the games in other databases that replay to their stated result.

    If any of the files cannot be read, nothing is added.
    """
    claims = [claim for path in paths for claim in _claims(path)]
    with scores.reading() as db:
        finished = dict(db.execute("SELECT id, ending IS NOT NULL FROM games").fetchall())
    merged = Merged()
    verified: dict[str, Claim] = {}
    shared_games = collections.defaultdict(list)  # ids of those that are here already, by set and name
    for number, claim in enumerate(claims):
        game_id = claim.game["id"]
        has_ended = claim.game["ending"] is not None
        if game_id in finished and (finished[game_id] or not has_ended):
            merged.already_here += 1
            shared_games[claim.game["set_id"], claim.person.get("name")].append(game_id)
            continue
        try:
            verify(claim)
            verified[game_id] = claim
            finished[game_id] = has_ended
        except DAMAGE as error:
            merged.refuse(claim, str(error))
        on_progress(number / len(claims))
    with scores.writing() as db:  # held only now, so that a window can go on saving while games are replayed
        people_before = len(people_in(db))
        for claim in verified.values():
            db.execute("SAVEPOINT game")
            try:
                _add(db, claim, shared_games[claim.game["set_id"], claim.person["name"]])
                merged.added += 1
            except sqlite3.IntegrityError as error:
                db.execute("ROLLBACK TO game")
                merged.refuse(claim, f"it clashes with a game that is here ({error})")
            db.execute("RELEASE game")
        merged.people_added = len(people_in(db)) - people_before
    return merged


def _add(db: sqlite3.Connection, claim: Claim, shared_games: Sequence[str]) -> None:
    person = person_here(db, claim.person["id"], claim.person["name"])
    ours = {"person": person, "terms": read_conditions(claim.game["terms"]).key()}
    game = claim.game | ours
    if claim.of_set:
        game["set_id"] = _set_here(db, claim.of_set | ours, claim.person["name"], shared_games)
    db.execute("DELETE FROM games WHERE id = ? AND ending IS NULL", (game["id"],))  # it has since been finished
    insert(db, "games", game)
    if claim.packed_replay is not None:
        insert(db, "replays", {"id": game["id"], "replay": claim.packed_replay})
    if claim.of_set:
        number_attempts(db, person)


def _set_here(db: sqlite3.Connection, of_set: Row, name: str, shared_games: Sequence[str]) -> str:
    """The set's id in this database, to which it is added if need be.

    When several people went on with one set, on copies of a saves folder, each gets a set of their own. It starts
    with the games from before the copying, as it does on their own machine.
    """
    for set_id in (of_set["id"], derived_id(of_set["id"], name)):
        owner = db.execute("SELECT person FROM sets WHERE id = ?", (set_id,)).fetchone()
        if owner is None:
            break
        if owner["person"] == of_set["person"]:
            more_practice = "UPDATE sets SET practice_games = ?1 WHERE id = ?2 AND ?1 > coalesce(practice_games, 0)"
            db.execute(more_practice, (of_set["practice_games"], set_id))
            return str(set_id)
    insert(db, "sets", of_set | {"id": set_id})
    for game_id in shared_games:
        query = f"SELECT {_COLUMNS['games']} FROM games WHERE id = ? AND set_id = ?"
        if game := db.execute(query, (game_id, of_set["id"])).fetchone():
            copy_id = derived_id(game_id, name)
            insert(db, "games", dict(game) | {"id": copy_id, "person": of_set["person"], "set_id": set_id})
            db.execute("INSERT INTO replays SELECT ?, replay FROM replays WHERE id = ?", (copy_id, game_id))
    return str(set_id)
