"""Copies of a saved file that each have one absurd value. Every function yields where that is, and the copy."""

import contextlib
import itertools
import json
import sqlite3
import zlib

ABSURD = [-1, 0, 10**30, -1e308, float("nan"), "9999x9999", None, [], {"a": 1}]
ABSURD_CELLS = [b"-1", b"0", b"1e308", b"nan", b"inf", b"text", b""]
ABSURD_COLUMNS = [-1, 2**62, 1e308, "text", b"bytes", None]
ABSURD_LINES = [b"", b"name:", b"look: 9", b"1111", b"#" * 999, b"\xff\x00", b"|"]


def _keys(content):
    """A list's first item stands for all of them."""
    if isinstance(content, dict):
        return list(content)
    return [0] if isinstance(content, list) and content else []


def _spoilt_values(content):
    for key in _keys(content):
        for where, value in [*((repr(value), value) for value in ABSURD), *_spoilt_values(content[key])]:
            copy = content.copy()
            copy[key] = value
            yield f"{key}/{where}", copy


def _spoilt_json(data):
    for where, copy in _spoilt_values(json.loads(data)):
        yield where, json.dumps(copy).encode()


def _spoilt_replay(data):
    for where, text in _spoilt_json(zlib.decompress(data)):
        yield where, zlib.compress(text)


def _spoilt_tensors(data):
    end = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:end])
    for where, ours in _spoilt_json(header["__metadata__"]["fusefang"]):
        text = json.dumps(header | {"__metadata__": {"fusefang": ours.decode()}}).encode()
        yield where, len(text).to_bytes(8, "little") + text + data[end:]


def _spoilt_csv(data):
    head, *rows, last = [line.split(b",") for line in data.splitlines()]
    for (column, name), value in itertools.product(enumerate(head), ABSURD_CELLS):
        changed = [*last[:column], value, *last[column + 1 :]]
        yield f"{name}/{value}", b"".join(b",".join(row) + b"\r\n" for row in (head, *rows, changed))


def _spoilt_map(data):
    lines = data.splitlines()
    for number, value in itertools.product((0, 1, 3, len(lines) - 1), ABSURD_LINES):
        yield f"line {number + 1}/{value[:9]}", b"\n".join([*lines[:number], value, *lines[number + 1 :]])


@contextlib.contextmanager
def _database(data):
    with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.deserialize(data)
        yield db


def _spoilt_database(data):
    """The last row of each table."""
    query = """SELECT tables.name, columns.name
        FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'"""
    with _database(data) as db:
        columns = db.execute(query).fetchall()
    for (table, column), value in itertools.product(columns, ABSURD_COLUMNS):
        change = f"UPDATE {table} SET {column} = ? WHERE rowid = (SELECT max(rowid) FROM {table})"
        with _database(data) as db, contextlib.suppress(sqlite3.IntegrityError):
            if db.execute(change, (value,)).rowcount:
                yield f"{table}/{column}/{value}", db.serialize()


SPOILERS = {
    ".json": _spoilt_json,
    ".ffreplay": _spoilt_replay,
    ".safetensors": _spoilt_tensors,
    ".csv": _spoilt_csv,
    ".txt": _spoilt_map,
    ".db": _spoilt_database,
}


def spoilt_copies(path):
    return list(SPOILERS[path.suffix](path.read_bytes()))
