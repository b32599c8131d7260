"""Scores as files for a spreadsheet."""

import datetime
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from game.scores.baselines import Standing
from game.scores.store import Person, Scores, people_in
from game.storage.spreadsheet import Text, write_csv

COLUMNS = (
    "game_id", "person_id", "name", "kind", "level", "attempt", "number", "game", "rules", "size", "maze", "opponents",
    "pace", "step_limit", "seed", "started", "ending", "score", "won", "turns", "fill", "rules_version",
    "opponent_editions", "map", "rung",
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


def export(scores: Scores, path: Path) -> int:
    """Writes a row for each game, and returns how many."""
    with scores.reading() as db:
        people = people_in(db)
        query = "SELECT games.*, level, attempt FROM games LEFT JOIN sets ON set_id = sets.id ORDER BY games.started"
        games = [(game, people[game["person"]]) for game in db.execute(query)]
    write_csv(path, COLUMNS, (_row(scores, game, person) for game, person in games))
    return len(games)


def export_standings(standings: Sequence[Standing], path: Path) -> None:
    rows = ((Text(row.name), row.kind, row.note, row.games, row.mean, *(row.interval or ("", ""))) for row in standings)
    write_csv(path, ("name", "kind", "note", "games", "mean", "low", "high"), rows)
