"""Opens `scores.db`, and refuses a file that is not one without touching it."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from game.options.errors import UserError

VERSION = 1
APPLICATION_ID = 0x46754661  # "FuFa"
SIZE_LIMIT = 2_000_000_000

SCHEMA = """
CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    local INTEGER NOT NULL            -- 1 if first met on this machine
) STRICT;
CREATE TABLE sets (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    level TEXT NOT NULL CHECK (level IN ('novice', 'experienced')),
    terms TEXT NOT NULL,
    size INTEGER NOT NULL CHECK (size BETWEEN 1 AND 1000),
    attempt INTEGER NOT NULL CHECK (attempt >= 1),
    started REAL NOT NULL
) STRICT;
CREATE TABLE games (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('casual', 'line', 'set', 'takeover')),
    terms TEXT NOT NULL,
    set_id TEXT REFERENCES sets ON DELETE CASCADE,
    number INTEGER,                   -- its place in the set, from 0
    seed INTEGER NOT NULL,
    player INTEGER NOT NULL,          -- which of the replay's players the person was
    started REAL NOT NULL,
    -- The rest is NULL until the game ends.
    ending TEXT,
    score INTEGER,
    won INTEGER,
    turns INTEGER,
    fill REAL,
    UNIQUE (set_id, number)
) STRICT;
CREATE TABLE replays (
    id TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    replay BLOB NOT NULL
) STRICT;
CREATE INDEX games_by_terms ON games (kind, terms, score);
CREATE INDEX games_by_set ON games (set_id, number, score, won, fill);
CREATE INDEX games_by_time ON games (started);
CREATE INDEX games_by_person ON games (person);
"""


@contextlib.contextmanager
def connected(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """One transaction. A database that does not exist reads as empty, and is made by the first write."""
    if path.exists() and path.stat().st_size > SIZE_LIMIT:
        raise UserError(f"{path} is too large for a score database: the limit is {SIZE_LIMIT:,} bytes.")
    if write:
        path.parent.mkdir(parents=True, exist_ok=True)
    is_blank = not write and not (path.exists() and path.stat().st_size)
    try:
        with contextlib.closing(
            sqlite3.connect(":memory:" if is_blank else path, timeout=10, isolation_level=None)
        ) as db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_or_create(db, path)
            yield db
            db.execute("COMMIT")
    except sqlite3.Error as error:
        raise UserError(f"The score database {path} cannot be used: {error}.") from error
    except KeyError as error:
        raise UserError(f"The score database {path} is damaged: it has no row for {error}.") from error


def _check_or_create(db: sqlite3.Connection, path: Path) -> None:
    application, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if application == 0 and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in [
            *SCHEMA.split(";"),
            f"PRAGMA application_id = {APPLICATION_ID}",
            f"PRAGMA user_version = {VERSION}",
        ]:
            db.execute(statement)
    elif application != APPLICATION_ID:
        raise UserError(f"{path} is another program's database, not Fuse & Fang's scores.")
    elif version > VERSION:
        raise UserError(f"A newer Fuse & Fang wrote {path} (version {version}). Upgrade to open it.")
