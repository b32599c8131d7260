"""The operating system at its worst: a folder that cannot be written, and no room to write."""

import contextlib
import ctypes
import json
import os
import subprocess

import pytest

from game.scores.store import Scores
from game.snake.settings import Snake
from game.storage.folders import ROOT
from game.ui.input.preferences import Preferences
from game.ui.screens.play import quick_game

from boards import played
from commands import TINY_PPO, report, run, script, spawn
from fixtures import go_to

resource = pytest.importorskip("resource")


def contents(folder):
    ignored = ("lock", "request", "log.txt")
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name not in ignored}


def obey_permissions():
    """Root may write anywhere, until it gives up that right."""
    if os.getuid() == 0:
        drop_capability = 24  # PR_CAPBSET_DROP
        override_permissions = 1  # CAP_DAC_OVERRIDE
        ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


@pytest.fixture
def read_only(furnished):
    subprocess.run(["chmod", "-R", "a-w", furnished], check=True)
    if subprocess.run(["test", "-w", furnished], preexec_fn=obey_permissions).returncode == 0:
        pytest.skip("this user can write to any folder")
    before = contents(furnished)
    yield furnished
    assert contents(furnished) == before
    subprocess.run(["chmod", "-R", "u+w", furnished], check=True)


@pytest.mark.parametrize("line", ["runs", "eval snake --player snake --games 2", "baseline show"])
def test_a_read_only_saves_folder_can_still_be_read(read_only, line):
    assert json.loads(spawn(line, "--json", preexec_fn=obey_permissions).communicate()[0]) == report(line)


@pytest.mark.parametrize("line", ["train snake", "resume snake --steps 9999", "bot snake new", "baseline export"])
def test_writing_to_a_read_only_saves_folder_is_refused_with_its_name(read_only, line):
    process = spawn(line, preexec_fn=obey_permissions)
    (message,) = process.communicate()[1].splitlines()
    assert message.startswith(f"fusefang: {read_only}")
    assert message.endswith("Permission denied.")
    assert ".draft" not in message


TOURIST = """
from driver import Person
from fixtures import WAYS, go_to
person = Person()
for screen in WAYS:
    go_to(person, screen)
    person.catch_up()
    print(screen, person.where, person.window.message, sep="|")
go_to(person, "Snake")
person.until(lambda: person.screen.countdown <= 0)
person.set_off()
person.finish_game()
print(person.screen.text)
person.window.close()
"""


def test_the_window_plays_and_shows_everything_from_a_read_only_saves_folder(read_only):
    *tour, result = script(TOURIST, preexec_fn=obey_permissions).communicate()[0].splitlines()
    found = {screen: (where, message) for screen, where, message in (line.split("|") for line in tour)}
    assert [found[screen] for screen in ("Watch", "Compare", "Baselines")] == [
        (screen, "") for screen in ("Watch", "Compare", "Baselines")
    ]
    assert found["Briefing"][0] == "Record"  # a set that cannot be saved is not begun
    assert "scores.db" in found["Briefing"][1]
    assert found["ReplayScreen"][0] == "ReplayScreen"
    assert result.startswith("Not saved.")


def test_without_a_cache_folder_the_rules_are_compiled_and_kept_nowhere(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FUSEFANG_CACHE", str(tmp_path / "file" / "cache"))
    code = "from game.core.rng import game_seeds; print(len(game_seeds('any', 0, 3)))"
    assert script(code).communicate()[0] == "3\n"
    assert not list(ROOT.glob("game/core/__pycache__/*.nbi"))


@contextlib.contextmanager
def room_for(size):
    """The system then fails any write past that size, part way, as it does on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("size", [0, 300, 1000, 100_000])
def test_a_run_that_runs_out_of_room_says_where_and_later_ends_like_one_that_did_not(furnished, size):
    report(f"train snake --size 6x5 {TINY_PPO} --name twin")
    with room_for(size):
        code, _, told = run("resume snake --steps 4096")
    assert code == 1
    assert told.splitlines()[-1].startswith(f"fusefang: {furnished}/runs/snake/")
    assert report("resume snake --steps 4096")["state"] == report("resume twin --steps 4096")["state"] == "finished"
    ours, twins = ((furnished / "runs" / name / "snapshots/newest.safetensors") for name in ("snake", "twin"))
    assert ours.read_bytes() == twins.read_bytes()


@pytest.mark.parametrize("name", ["out.mp4", "out.gif"])
def test_a_video_that_runs_out_of_room_is_not_passed_off_as_whole(tmp_path, name):
    played(Snake(), 1, turns=2).replay().save(tmp_path / "game.ffreplay")
    with room_for(2000):
        code, out, told = run("replay", tmp_path / "game.ffreplay", "--export", tmp_path / name)
    assert (code, out) == (1, "")
    assert told.splitlines()[-1].startswith(f"fusefang: {tmp_path / name}: ffmpeg failed")
    assert [path.name for path in tmp_path.iterdir()] == ["game.ffreplay"]


def test_with_no_room_the_window_spoils_no_file_and_saves_the_game_once_there_is(furnished, person):
    Preferences(name="Ana").save()
    before = contents(furnished)
    with room_for(100):
        go_to(person, "Settings")
        person.press("left")
        assert "settings.json" in person.window.message
        play = person.open(lambda window: quick_game(window, Snake, {"size": "6x5"}, ["human"]))
        person.until(lambda: play.countdown <= 0)
        person.set_off()
        person.finish_game()
        assert person.screen.text.startswith("Not saved.")
    assert Scores().count() == 5
    assert contents(furnished) == before
    person.press("s")
    person.finish_game()
    assert (person.screen.text, Scores().count()) == ("Saved.", 6)
