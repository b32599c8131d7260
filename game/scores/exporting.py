"""Scores as files: for a spreadsheet, for another machine to merge, and as arrays."""

import datetime
import json
import sqlite3
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from game.options.errors import UserError
from game.scores.baselines import Standing
from game.scores.store import Person, Scores, people_in
from game.scores.trajectories import own_games, trajectory
from game.storage.formats import Format
from game.storage.spreadsheet import Text, write_csv
from game.storage.writing import replacing

ARRAYS_FORMAT = Format("games as arrays")
USUAL_ENCODING = "board"
COLUMNS = (
    "game_id", "person_id", "name", "kind", "level", "attempt", "number", "game", "rules", "size", "maze", "opponents",
    "pace", "step_limit", "seed", "started", "ending", "score", "won", "turns", "fill", "rules_version",
    "opponent_editions", "map", "rung", "practice_games",
)  # fmt: skip


def _row(scores: Scores, game: sqlite3.Row, person: Person) -> list[object]:
    conditions = scores.conditions(game["terms"])
    started = datetime.datetime.fromtimestamp(scores.date(game["started"]), datetime.UTC)
    cells = dict(game) | conditions.settings.stored()
    cells |= {
        "game_id": game["id"],
        "person_id": person.id,
        "name": Text(person.name),
        "number": None if game["number"] is None else game["number"] + 1,
        "opponents": Text(", ".join(conditions.rivals)) if conditions.rivals else None,
        "opponent_editions": Text(", ".join(conditions.editions)) if any(conditions.editions) else None,
        "map": Text(conditions.settings.map_name) if conditions.settings.stored().get("map") else None,
        "pace": conditions.pace,
        "step_limit": conditions.length.steps or None,
        "ending": game["ending"] or "unfinished",
        "started": started.isoformat(timespec="seconds"),
    }
    return [cells.get(column) for column in COLUMNS]


def export_csv(scores: Scores, path: Path) -> int:
    """Writes a row for each game, and returns how many."""
    with scores.reading() as db:
        people = people_in(db)
        query = """SELECT games.*, level, attempt, practice_games
            FROM games LEFT JOIN sets ON set_id = sets.id ORDER BY games.started"""
        games = [(game, people[game["person"]]) for game in db.execute(query)]
    write_csv(path, COLUMNS, (_row(scores, game, person) for game, person in games))
    return len(games)


def export_database(scores: Scores, path: Path) -> int:
    """A copy for `merge`, whole even while games are being saved. Returns how many games it has."""
    with scores.reading() as db, replacing(path) as draft:
        draft.write_bytes(db.serialize())
        return int(db.execute("SELECT count(*) FROM games").fetchone()[0])


def export_arrays(
    scores: Scores,
    path: Path,
    encoding_name: str = USUAL_ENCODING,
    names: Sequence[str] = (),
    on_progress: Callable[[float], None] = lambda share: None,
) -> int:
    """An `.npz` file, written a game at a time, as docs/baselines.md lays it out. Returns how many games it has."""
    games = own_games(scores, names)
    if not games:
        raise UserError("There are no finished games to export yet.")
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def write(name: str, values: object) -> None:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.lib.format.write_array(file, np.asarray(values), allow_pickle=False)

        seeds = []
        for number, game in enumerate(games):
            replay = scores.replay(game.id)
            encoding = replay.setup.settings.encoding(encoding_name)
            arrays = trajectory(replay, game.player, encoding, {})._asdict()
            arrays["observations"] = arrays["observations"].reshape(-1, *encoding.shape)
            for name, values in arrays.items():
                write(f"{number}/{name}", values)
            seeds.append(replay.setup.seed)
            on_progress(number / len(games))
        about = ARRAYS_FORMAT.stamp() | {
            "encoding": encoding.name,
            "game_id": [game.id for game in games],
            "person_id": [game.person.id for game in games],
            "name": [game.person.label for game in games],
            "kind": [game.kind for game in games],
            "game": [game.conditions.settings.game for game in games],
            "settings": [json.dumps(game.conditions.settings.stored()) for game in games],
            "conditions": [str(game.conditions) for game in games],
            "seed": seeds,
            "player": [game.player for game in games],
            "score": [game.score or 0 for game in games],
            "ending": [game.ending for game in games],
        }
        for name, values in about.items():
            write(name, values)
    return len(games)


def export_standings(standings: Sequence[Standing], path: Path) -> None:
    rows = ((Text(row.name), row.kind, row.note, row.games, row.mean, *(row.interval or ("", ""))) for row in standings)
    write_csv(path, ("name", "kind", "note", "games", "mean", "low", "high"), rows)
