"""Numbers each person's sets, so that only one on each game and board is their first attempt."""

import sqlite3

from game.core.settings import Settings
from game.session.conditions import read_conditions

_SETS_BEGUN = """SELECT id, terms, attempt FROM sets
    WHERE person = ? AND EXISTS (SELECT 1 FROM games WHERE set_id = sets.id) ORDER BY started, id"""


def number_attempts(db: sqlite3.Connection, person: str) -> None:
    """A number is never lowered: the machine that gave it may know of sets that this one does not."""
    latest: dict[Settings, int] = {}
    for set_id, key, stated in db.execute(_SETS_BEGUN, (person,)).fetchall():
        settings = read_conditions(key).settings
        latest[settings] = max(stated, latest.get(settings, 0) + 1)
        if latest[settings] != stated:
            db.execute("UPDATE sets SET attempt = ? WHERE id = ?", (latest[settings], set_id))
