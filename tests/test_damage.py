"""Every saved file, spoilt in every way. Each use of it must work, or end in a message, and leave it as it was.

A seeded sample of the absurd values is tried. DAMAGE=all tries every one in every field.
"""

import contextlib
import json
import os
import random
import shutil
import sqlite3
import zlib

import pygame
import pytest

from ai.training.run_folder import find_run
from ai.training.trainer import Trainer
from game.options.errors import UserError
from game.storage.folders import ROOT
from game.ui.input.preferences import Preferences
from game.ui.screens.home import Home

from commands import run
from driver import NotOffered, Person
from fixtures import go_to

ABSURD = [-1, 0, 10**30, -1e308, float("nan"), "9999x9999", None, [], {"a": 1}]
SAMPLE = None if os.environ.get("DAMAGE") == "all" else 5
RUN = ["Train", "A run's menu", "Compare", "SideBySide", "Watch"]
SCORES = ["Baselines", "People", "Record", "ReplayScreen"]
# Each file, with the commands and screens that read it.
USES = {
    "runs/snake/config.json": (["runs", "bot snake copy", "resume"], RUN),
    "runs/snake/status.json": (["runs", "resume"], RUN),
    "runs/snake/metrics.csv": (["resume"], RUN),
    "runs/snake/checkpoint.safetensors": (["resume"], []),
    "runs/thesis/checkpoint.safetensors": (["resume"], []),
    "runs/snake/snapshots/newest.safetensors": (["eval snake --size 6x5 --games 2 --player snake"], ["Lobby", "Watch"]),
    "runs/thesis/snapshots/newest.safetensors": (["bot thesis copy"], ["Watch as in training"]),
    "bots/kept.safetensors": (["eval snake --size 6x5 --games 2 --player kept"], ["Lobby for a race"]),
    "scores.db": (["baseline show", "baseline export"], SCORES),
    "other.db": (["baseline merge {}", "baseline show", "baseline export"], SCORES),
    "settings.json": ([], ["Settings", "Lobby", "Bomberman"]),
    "game.ffreplay": ([], ["Home"]),
    "study/runs.csv": (["study snake --redraw --out {}/.."], []),
    "study/curves.csv": (["study snake --redraw --out {}/.."], []),
}


@pytest.fixture
def files(furnished, monkeypatch):
    """The saves folder, with a file of every format."""
    monkeypatch.setattr(Home, "update", lambda screen, seconds: None)  # its bots are shipped ones, and slow to load
    Preferences().save()
    shutil.copy(furnished / "scores.db", furnished / "other.db")
    shutil.copy(ROOT / "tests/data/replays/snake-race.ffreplay", furnished / "game.ffreplay")
    (furnished / "study").mkdir()
    for name in ("runs.csv", "curves.csv"):
        head, *rows = (ROOT / "docs/studies/snake" / name).read_bytes().splitlines(keepends=True)
        kept = [row for row in rows if b"ppo-12x8" in row and (b"-s1-" in row or b"-s2-" in row)]
        (furnished / "study" / name).write_bytes(b"".join([head, *kept]))
    return furnished


def carry_out(line, path):
    """Returns what was said about it."""
    if line == "resume":
        try:
            Trainer(find_run(path.parent.name)).train(lambda: True, lambda status: None)
        except UserError as error:
            return str(error)
        return ""
    return "".join(run(line.format(path))[1:])


def use_in_window(person, path, screens):
    """Yields what the window says on each screen."""
    if path.suffix == ".ffreplay":
        person.send(pygame.Event(pygame.DROPFILE, file=str(path)))
        person.wait(0.5)
        yield person.window.message
    for screen in screens:
        with contextlib.suppress(NotOffered):  # the way there may end early, in a message
            go_to(person, screen)
        person.catch_up()
        yield person.window.message
        yield getattr(person.screen, "text", "")


def use(saves, name):
    """Does all that reads this file. Returns all that the user was told."""
    lines, screens = USES[name]
    path = saves / name
    if name == "other.db":
        (saves / "scores.db").unlink()
    told = [carry_out(line.replace("{}/..", str(path.parent)), path) for line in lines]
    if screens:
        person = Person()
        with contextlib.closing(person.window):
            told += use_in_window(person, path, screens)
    return " ".join(told)


@pytest.mark.parametrize("name", USES)
@pytest.mark.parametrize("how", ["emptied", "cut short", "swapped", "huge"])
def test_a_ruined_file_is_named_and_left_as_it_is(files, name, how):
    path = files / name
    if how == "swapped":
        shutil.copy(files / ("settings.json" if name == "game.ffreplay" else "game.ffreplay"), path)
    else:
        os.truncate(path, {"emptied": 0, "cut short": path.stat().st_size // 2 + 3, "huge": 3 * 10**9}[how])
    before = path.stat()
    told = use(files, name)
    if (name, how) != ("scores.db", "emptied"):  # to SQLite, that is a new database
        assert path.name in told
    if not name.endswith("status.json"):  # it only repeats the checkpoint, so resuming writes it anew
        assert (path.stat().st_size, path.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)


def changed_json(content):
    """Each copy of `content` that has one absurd value in it, with where that is."""
    keys = list(content) if isinstance(content, dict) else range(len(content[:1])) if isinstance(content, list) else ()
    for key in keys:
        for where, value in [*((repr(value), value) for value in ABSURD), *changed_json(content[key])]:
            copy = content.copy()
            copy[key] = value
            yield f"{key}/{where}", copy


def changed_tensors(data):
    end = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:end])
    for where, ours in changed_json(json.loads(header["__metadata__"]["fusefang"])):
        text = json.dumps(header | {"__metadata__": {"fusefang": json.dumps(ours)}}).encode()
        yield where, len(text).to_bytes(8, "little") + text + data[end:]


def changed_csv(data):
    head, *rows, last = [line.split(b",") for line in data.splitlines()]
    for column, name in enumerate(head):
        for value in ("-1", "0", "1e308", "nan", "inf", "text", ""):
            changed = [*last[:column], value.encode(), *last[column + 1 :]]
            yield f"{name}/{value}", b"".join(b",".join(row) + b"\r\n" for row in (head, *rows, changed))


def changed_database(data):
    for table in ("people", "sets", "games", "replays"):
        for value in (-1, 2**62, 1e308, "text", b"bytes", None):
            with contextlib.closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
                db.deserialize(data)
                for _, column, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                    db.deserialize(data)
                    with contextlib.suppress(sqlite3.IntegrityError):
                        db.execute(
                            f"UPDATE {table} SET {column} = ? WHERE rowid = (SELECT max(rowid) FROM {table})", (value,)
                        )
                        yield f"{table}/{column}/{value}", db.serialize()


CHANGES = {
    ".json": lambda data: ((where, json.dumps(copy).encode()) for where, copy in changed_json(json.loads(data))),
    ".ffreplay": lambda data: ((where, zlib.compress(text)) for where, text in CHANGES[".json"](zlib.decompress(data))),
    ".safetensors": changed_tensors,
    ".csv": changed_csv,
    ".db": changed_database,
}


@pytest.mark.parametrize("name", USES)
def test_an_absurd_value_in_any_field_never_crashes_anything(files, name, tmp_path):
    path = files / name
    whole = shutil.copytree(files, tmp_path / "whole")
    changes = list(CHANGES[path.suffix](path.read_bytes()))
    assert len(changes) > 20
    crashes = []
    for where, data in random.Random(name).sample(changes, SAMPLE or len(changes)):
        path.write_bytes(data)
        try:
            use(files, name)
        except Exception as error:
            crashes.append(f"{where}: {error!r:.150}")
        shutil.rmtree(files)
        shutil.copytree(whole, files)
        os.utime(files / "runs/thesis", (0, 0))
    assert not crashes, "\n".join(sorted(crashes))
