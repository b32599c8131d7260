"""Opens `scores.db`, migrates an old one, and refuses a file that is not one without touching it."""

import contextlib
import sqlite3
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

from game.options.errors import UserError
from game.scores.attempts import number_attempts
from game.scores.identity import remember_alias
from game.storage.formats import DAMAGE, Format

APPLICATION_ID = 0x46754661  # "FuFa"
SIZE_LIMIT = 2_000_000_000
LOCK_TIMEOUT = 10  # seconds

# A new database starts from this and goes through every migration. A `terms` column holds a `Conditions.key`.
FIRST_SCHEMA = """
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


def _add_aliases(db: sqlite3.Connection) -> sqlite3.Connection:
    """Version 2 knows merged people by id and name. Merging in version 1 could also leave two first attempts."""
    db.execute("""CREATE TABLE aliases (
        id TEXT PRIMARY KEY,          -- derived from a person's id and name on another machine
        person TEXT NOT NULL REFERENCES people ON DELETE CASCADE
    ) STRICT""")
    db.execute("CREATE INDEX sets_by_person ON sets (person)")
    for person, name in db.execute("SELECT id, name FROM people WHERE NOT local").fetchall():
        remember_alias(db, person, name, person)
    for (person,) in db.execute("SELECT person FROM sets GROUP BY person HAVING count(*) > 1").fetchall():
        number_attempts(db, person)
    return db


def _add_ladder(db: sqlite3.Connection) -> sqlite3.Connection:
    """Version 3 knows which match of a ladder a game was. Both columns are NULL for any other game."""
    db.execute("ALTER TABLE games ADD COLUMN rung TEXT")
    db.execute("ALTER TABLE games ADD COLUMN knockouts INTEGER")
    return db


def _add_practice(db: sqlite3.Connection) -> sqlite3.Connection:
    """Version 4 counts each set's practice games. It is NULL for a set from before they were counted."""
    db.execute("ALTER TABLE sets ADD COLUMN practice_games INTEGER CHECK (practice_games >= 0)")
    return db


FORMAT = Format("score database", (_add_aliases, _add_ladder, _add_practice))


@contextlib.contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which includes any migration: a kill leaves the file as it was. It makes a missing file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _explaining(path), _connection(path) as db:
        _begin_writing(db)
        _migrate(db, path)
        yield db
        db.execute("COMMIT")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction. A missing file reads as empty. An old one is migrated first, in place if it can be written."""
    is_blank = not path.exists() or not path.stat().st_size
    with _explaining(path), _connection(":memory:" if is_blank else path) as db:
        if 0 < _version(db, path) < FORMAT.version:
            with contextlib.suppress(UserError), writing(path):  # damage is met again, and reported, in the copy
                pass
        with _migrated(db, path) as current:
            yield current


@contextlib.contextmanager
def reading_foreign(path: Path) -> Iterator[sqlite3.Connection]:
    """Like `reading`, for someone else's file, which is never written to."""
    read_only = f"file:{urllib.parse.quote(bytes(path), safe='')}?mode=ro"
    with _explaining(path), _connection(read_only) as db, _migrated(db, path) as current:
        yield current


@contextlib.contextmanager
def _explaining(path: Path) -> Iterator[None]:
    if path.exists() and path.stat().st_size > SIZE_LIMIT:
        raise UserError(f"{path} is too large for a score database: the limit is {SIZE_LIMIT:,} bytes.")
    try:
        yield
    except sqlite3.Error as error:
        cause = str(error)
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY_ROLLBACK:
            cause = "a save was cut off. Open Baselines once on its own machine to mend it"
        raise UserError(f"The score database {path} cannot be used: {cause}.") from error
    except KeyError as error:
        raise UserError(f"The score database {path} is damaged: it has no row for {error}.") from error


@contextlib.contextmanager
def _connection(target: Path | str) -> Iterator[sqlite3.Connection]:
    """`target` is a path, or one of SQLite's own forms of name."""
    db = sqlite3.connect(target, timeout=LOCK_TIMEOUT, isolation_level=None, uri=isinstance(target, str))
    with contextlib.closing(db):
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA trusted_schema = OFF")
        yield db


def _begin_writing(db: sqlite3.Connection) -> None:
    """SQLite's own wait tries only ten times a second, and so can miss every gap between another program's saves."""
    deadline = time.monotonic() + LOCK_TIMEOUT
    db.execute("PRAGMA busy_timeout = 0")
    while not db.in_transaction:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.001)
    db.execute(f"PRAGMA busy_timeout = {LOCK_TIMEOUT * 1000}")


@contextlib.contextmanager
def _migrated(db: sqlite3.Connection, path: Path) -> Iterator[sqlite3.Connection]:
    """The database itself if it is up to date, or else a temporary copy that is."""
    db.execute("BEGIN")
    if _version(db, path) == FORMAT.version:
        yield db
        return
    with _connection("") as copy:
        db.backup(copy)
        copy.execute("BEGIN")
        _migrate(copy, path)
        yield copy


def _version(db: sqlite3.Connection, path: Path) -> int:
    """0 for a database with nothing in it."""
    query = """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
        FROM pragma_application_id, pragma_user_version"""
    application, version, tables = db.execute(query).fetchone()
    if application == 0 and not tables:
        return 0
    if application != APPLICATION_ID:
        raise UserError(f"{path} is another program's database, not Fuse & Fang's scores.")
    return int(version)


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    version = _version(db, path)
    if version == FORMAT.version:
        return
    if version == 0:
        for statement in FIRST_SCHEMA.split(";"):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        version = 1
    try:
        FORMAT.upgrade(db, version)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    except DAMAGE as error:
        raise UserError(f"The score database {path} is damaged: {error}") from error
    db.execute(f"PRAGMA user_version = {FORMAT.version}")
