"""Scores as files for a spreadsheet."""

import datetime
from collections.abc import Iterator, Sequence
from pathlib import Path

from game.scores.baselines import Standing
from game.scores.store import Scores, people_in
from game.storage.spreadsheet import Text, write_csv

COLUMNS = (
    "game_id", "person_id", "name", "kind", "level", "attempt", "number", "game", "rules", "size", "maze", "opponents",
    "pace", "step_limit", "seed", "started", "ending", "score", "won", "turns", "fill",
)  # fmt: skip


def export(scores: Scores, path: Path) -> int:
    """Writes a row for each game, and returns how many."""
    with scores.reading() as db:
        people = people_in(db)
        query = "SELECT games.*, level, attempt FROM games LEFT JOIN sets ON set_id = sets.id ORDER BY games.started"
        games = [(game, people[game["person"]]) for game in db.execute(query)]

    def rows() -> Iterator[list[object]]:
        for game, person in games:
            conditions = scores.conditions(game["terms"])
            started = datetime.datetime.fromtimestamp(scores.date(game["started"]), datetime.UTC)
            row = dict(game) | conditions.settings.stored() | {
                "game_id": game["id"], "person_id": person.id, "name": Text(person.name),
                "number": None if game["number"] is None else game["number"] + 1,
                "opponents": Text(", ".join(conditions.rivals)) if conditions.rivals else None, "pace": conditions.pace,
                "step_limit": conditions.length.steps or None, "ending": game["ending"] or "unfinished",
                "started": started.isoformat(timespec="seconds"),
            }  # fmt: skip
            yield [row.get(column) for column in COLUMNS]

    write_csv(path, COLUMNS, rows())
    return len(games)


def export_standings(standings: Sequence[Standing], path: Path) -> None:
    rows = ((Text(row.name), row.kind, row.note, row.games, row.mean, *(row.interval or ("", ""))) for row in standings)
    write_csv(path, ("name", "kind", "note", "games", "mean", "low", "high"), rows)
