"""Says who, in this database, a person from another one is.

An id is not enough, since a copied saves folder gives one id to everyone who then puts their own name on it.
"""

import sqlite3
import uuid

from game.options.errors import plain


def derived_id(original: str, name: str) -> str:
    """The id of `name`'s own copy of a row. Every machine derives the same one."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{original} {plain(name)}"))


def remember_alias(db: sqlite3.Connection, their_id: str, name: str, person: str) -> None:
    """So that their later games still find them after they are renamed here."""
    db.execute("INSERT OR IGNORE INTO aliases VALUES (?, ?)", (derived_id(their_id, name), person))


def person_here(db: sqlite3.Connection, their_id: str, name: str) -> str:
    """The id here of whoever has that id and name elsewhere. A newcomer is added."""
    alias = derived_id(their_id, name)
    if known := db.execute("SELECT person FROM aliases WHERE id IN (?, ?)", (alias, their_id)).fetchone():
        return str(known["person"])
    holder = db.execute("SELECT name FROM people WHERE id = ?", (their_id,)).fetchone()
    is_taken = holder is not None and plain(holder["name"]) != plain(name)
    person = alias if is_taken else their_id
    db.execute("INSERT OR IGNORE INTO people (id, name, local) VALUES (?, ?, 0)", (person, name))
    remember_alias(db, their_id, name, person)
    return person
