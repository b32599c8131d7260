"""Every saved file, spoilt in every way. Each use of it must work, or end in a message, and leave it as it was.

A seeded sample of the absurd values is tried. DAMAGE=all tries every one in every field.
"""

import contextlib
import os
import random
import shutil
from pathlib import PurePath

import pygame
import pytest

from ai.training.run_folder import find_run
from ai.training.trainer import Trainer
from game.options.errors import UserError
from game.ui.screens.home import Home

from commands import report, run
from driver import NotOffered, Person
from fixtures import go_to
from specimens import SWEEP, TOURNAMENT, in_one_process, make_specimens
from spoiling import spoilt_copies

SAMPLE = None if os.environ.get("DAMAGE") == "all" else 5
RUN = ["Train", "A run's menu", "Compare", "SideBySide", "Watch"]
SCORES = ["Baselines", "People", "Record", "ReplayScreen"]
# Each file, with the commands and screens that read it. A file is also dropped on a screen that is marked so.
USES = {
    "runs/snake/config.json": (["runs", "bot snake copy", "resume"], RUN),
    "runs/snake/status.json": (["runs", "resume"], RUN),
    "runs/snake/metrics.csv": (["resume"], RUN),
    "runs/snake/checkpoint.safetensors": (["resume"], []),
    "runs/thesis/checkpoint.safetensors": (["resume"], []),
    "runs/snake/snapshots/newest.safetensors": (["eval snake --size 6x5 --games 2 --player snake"], ["Lobby", "Watch"]),
    "runs/thesis/snapshots/newest.safetensors": (["bot thesis copy"], ["Watch as in training"]),
    "runs/rivalled/players/players.json": (["resume"], []),
    "runs/rivalled/players/1.safetensors": (["resume"], []),
    "runs/taught/config.json": (["runs", "resume"], []),
    "runs/taught/checkpoint.safetensors": (["resume"], []),
    "runs/watched/config.json": (["runs"], ["Watch"]),
    "runs/watched/games/1.ffreplay": ([], ["Watch"]),
    "runs/changed/metrics.csv": ([], ["Guided"]),
    "runs/changed/snapshots/newest.safetensors": ([], ["Guided"]),
    "bots/kept.safetensors": (["eval snake --size 6x5 --games 2 --player kept"], ["Lobby for a race"]),
    "scores.db": (["baseline show", "baseline export", "baseline export {folder}/games.npz"], SCORES),
    "other.db": (["baseline merge {file}", "baseline show", "baseline export"], SCORES),
    "ladder.db": (["baseline export"], ["Ladder", "People", "High scores"]),
    "settings.json": ([], ["Settings", "Lobby", "Bomberman"]),
    "game.ffreplay": ([], ["drop on Home"]),
    "mapped.ffreplay": ([], ["drop on Home"]),
    "maps/bomberman/Mine.txt": (["eval bomberman --rules arcade --games 1 --player wait --map {file}"], ["Lobby"]),
    "maps/bomberman/Unfinished.txt": ([], ["drop on MapEditor"]),
    "study/runs.csv": (["study snake --redraw --out {folder}"], []),
    "study/curves.csv": (["study snake --redraw --out {folder}"], []),
    "sweep/sweep.json": ([SWEEP + " --out {folder}"], []),
    "sweep/runs.csv": ([SWEEP + " --out {folder}"], []),
    "sweep/curves.csv": ([SWEEP + " --out {folder}"], []),
}
RUINS = ["emptied", "cut short", "swapped"]
if os.name != "nt":  # where each of these files would really take 3 GB of the disk
    RUINS.append("huge")
# To SQLite an empty file is a new database. To a screen that only follows them, short metrics are still being written.
UNNOTICED = [
    ("scores.db", "emptied"),
    ("ladder.db", "emptied"),
    ("runs/changed/metrics.csv", "emptied"),
    ("runs/changed/metrics.csv", "cut short"),
]


@pytest.fixture(scope="module")
def specimens(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUSEFANG_SAVES", str(folder := tmp_path_factory.mktemp("specimens")))
        make_specimens()
    return folder


@pytest.fixture
def lay_out(saves, furnished_template, specimens, monkeypatch):
    """Makes the saves folder afresh, with the named file and all that belongs with it. Returns that file."""
    monkeypatch.setattr(Home, "update", lambda screen, seconds: None)  # its bots are shipped ones, and slow to load

    def lay_out(name):
        shutil.rmtree(saves, ignore_errors=True)
        shutil.copytree(furnished_template, saves)
        for age, furnished_run in enumerate(("snake", "thesis")):  # the list of runs goes by these times
            os.utime(saves / "runs" / furnished_run, (0, 1000 - age))
        top, *within = PurePath(name).parts
        if name == "other.db":
            (saves / "scores.db").rename(saves / name)
        elif name == "ladder.db":
            return shutil.copy(specimens / name, saves / "scores.db")
        elif not (saves / name).exists():
            parts = [f"runs/{within[0]}"] if top == "runs" else [top]
            if parts == ["runs/changed"]:
                parts.append("runs/control")
            for part in parts:
                (shutil.copytree if within else shutil.copy)(specimens / part, saves / part)
        return saves / name

    with in_one_process():
        yield lay_out


def carry_out(line, name, path):
    """Returns what was said about it."""
    if line != "resume":
        return "".join(run("", *(word.format(file=path, folder=path.parent) for word in line.split()))[1:])
    try:
        Trainer(find_run(PurePath(name).parts[1])).train(lambda: True, lambda status: None)
    except UserError as error:
        return str(error)
    return ""


def use_in_window(person, path, screens):
    """Yields what the window says on each screen."""
    for screen in screens:
        with contextlib.suppress(NotOffered):  # the way there may end early, in a message
            go_to(person, screen.removeprefix("drop on "))
        if screen.startswith("drop on "):
            person.send(pygame.Event(pygame.DROPFILE, file=str(path)))
        person.catch_up()
        yield person.window.message
        yield getattr(person.screen, "text", "")


def use(name, path):
    """Does all that reads this file. Returns all that the user was told."""
    lines, screens = USES[name]
    told = [carry_out(line, name, path) for line in lines]
    if screens:
        person = Person()
        with contextlib.closing(person.window):
            told += use_in_window(person, path, screens)
    return " ".join(told)


def ruin(path, how, specimens):
    if how == "swapped":
        shutil.copy(specimens / ("settings.json" if path.suffix == ".ffreplay" else "game.ffreplay"), path)
    else:
        os.truncate(path, {"emptied": 0, "cut short": path.stat().st_size // 2 + 3, "huge": 3 * 10**9}[how])


def sample_of(path, name):
    copies = spoilt_copies(path)
    assert len(copies) > 20
    return random.Random(name).sample(copies, SAMPLE or len(copies))


@pytest.mark.parametrize("name", USES)
@pytest.mark.parametrize("how", RUINS)
def test_a_ruined_file_is_named_and_left_as_it_is(lay_out, specimens, name, how):
    path = lay_out(name)
    ruin(path, how, specimens)
    before = path.stat()
    told = use(name, path)
    if (name, how) not in UNNOTICED:
        assert path.name in told
    if path.name != "status.json":  # it only repeats the checkpoint, so resuming writes it anew
        assert (path.stat().st_size, path.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)


@pytest.mark.parametrize("name", USES)
def test_an_absurd_value_in_any_field_never_crashes_anything(lay_out, name):
    crashes = []
    for where, data in sample_of(lay_out(name), name):
        path = lay_out(name)
        path.write_bytes(data)
        try:
            use(name, path)
        except Exception as error:
            crashes.append(f"{where}: {error!r:.150}")
    assert not crashes, "\n".join(sorted(crashes))


def test_a_tournament_plays_again_the_games_whose_record_is_ruined(lay_out, specimens):
    def lay_out_record():
        return next(lay_out("tournament/.unfinished").parent.glob(".unfinished-*/0.json"))

    def table(record):
        return report(TOURNAMENT, "--out", record.parents[1])["table"]

    expected = table(lay_out_record())
    for how in RUINS:
        ruin(record := lay_out_record(), how, specimens)
        assert table(record) == expected
    for where, data in sample_of(lay_out_record(), "tournament"):
        (record := lay_out_record()).write_bytes(data)
        assert table(record) == expected, where
