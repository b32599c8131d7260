import json
import os
import shutil
from pathlib import Path

import pytest
import safetensors
import safetensors.numpy

from ai.agents.registry import PlayerRegistry
from ai.learners.ppo.config import PPO
from ai.training import launcher
from ai.training.plan import Plan
from ai.training.run_folder import create_run, find_run
from ai.viewer.feed import Feed
from game.bomberman.settings import Bomberman
from game.options.errors import UserError

from commands import TINY_QLEARNING, refusal, report
from runs import Crash, files_of, outcome, train_until


@pytest.fixture
def run():
    report(f"train {TINY_QLEARNING} --name a")
    return find_run("a")


def ppo_plan(**options):
    return Plan.of(Bomberman(), PPO(steps=96, side_by_side=4, rollout=8, hidden=8, tests=2, test_games=1, **options))


@pytest.mark.parametrize("lost", [[], ["status.json"], ["metrics.csv"], ["status.json", "metrics.csv"]])
def test_a_run_that_has_lost_its_checkpoint_is_refused_and_left_untouched(run, lost):
    for name in ["checkpoint.safetensors", *lost]:
        (run.folder / name).unlink()
    before = files_of(run)
    assert "checkpoint.safetensors is missing" in refusal("resume a --generations 5")
    assert "checkpoint.safetensors is missing" in refusal("resume a")
    with pytest.raises(UserError, match="is missing"):
        launcher.launch(run)
    assert files_of(run) == before


def test_a_run_that_crashes_at_its_first_test_resumes(run):
    twin = create_run(run.plan(), "twin")
    with pytest.raises(Crash):
        train_until(twin, 1, crash=True)
    launcher.train(twin)
    assert outcome(twin) == outcome(run)


@pytest.mark.parametrize(
    ("change", "reason"),
    [(lambda header: header.pop("checksum"), "no checksum"), (lambda header: header.update(tests=1), "is wrong")],
)
def test_a_checkpoint_without_its_own_checksum_is_refused(run, change, reason):
    with safetensors.safe_open(run.checkpoint, "numpy") as file:
        header = json.loads(file.metadata()["fusefang"])
    change(header)
    arrays = safetensors.numpy.load(run.checkpoint.read_bytes())
    run.checkpoint.write_bytes(safetensors.numpy.save(arrays, {"fusefang": json.dumps(header)}))
    assert reason in refusal("resume a --generations 4")


def test_a_run_trains_alike_after_the_runs_that_it_uses_change_or_go(run, tmp_path):
    parent = create_run(ppo_plan(), "parent")
    launcher.train(parent)
    plan = ppo_plan(opponent=("a", "Scripted", "self"), start_from="parent")
    alone = create_run(plan, "alone")
    launcher.train(alone)
    child = create_run(plan, "child", tmp_path / "study")
    train_until(child, 1)
    report("resume a --generations 9")
    parent.delete()
    launcher.train(child)
    assert outcome(child) == outcome(alone)


def test_a_shipped_opponent_is_copied_and_lost_copies_are_not_made_again():
    run = create_run(ppo_plan(opponent=("easy", "scripted")), "a")
    assert len(list(run.players.glob("*.safetensors"))) == 1
    train_until(run, 1)
    shutil.rmtree(run.players)
    assert "players.json" in refusal("resume a")


def test_a_python_opponent_is_kept_as_it_was_and_is_run_only_by_training(tmp_path):
    marker = tmp_path / "ran"
    source = tmp_path / "rival.py"
    source.write_text(f"open({str(marker)!r}, 'w').close()\ndef act(observation):\n    return 0\n")
    run = create_run(ppo_plan(opponent=(str(source),)), "a")
    source.write_text("raise SystemExit('edited since')")
    assert launcher.train(run).state == "finished"
    marker.unlink()
    assert report("runs")["runs"][0]["state"] == "finished"
    assert "a" in PlayerRegistry().names(Bomberman())
    feed = Feed(run)
    while feed.poll():
        pass
    assert feed.bot
    assert not marker.exists()


def test_a_python_opponent_can_still_import_the_file_beside_it(tmp_path):
    (tmp_path / "tactics.py").write_text("def act(observation):\n    return 0\n")
    (tmp_path / "rival.py").write_text("from tactics import act\n")
    run = create_run(ppo_plan(opponent=(str(tmp_path / "rival.py"),)))
    assert launcher.train(run).state == "finished"


def test_a_run_by_an_unknown_learner_is_listed_and_followed_but_not_resumed(run):
    path = run.folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"learner": "my-sb3", "config": {"gamma": 0.9}}))
    before = files_of(run)
    (summary,) = report("runs")["runs"]
    assert (summary["state"], summary["learner"], summary["games"]) == ("finished", "my-sb3", 150)
    feed = Feed(run)
    while feed.poll():
        pass
    assert (feed.trouble, feed.columns["games"][-1]) == ("", 150)
    assert "a learner that this program does not have" in refusal("resume a")
    assert "a learner that this program does not have" in refusal("resume a --steps 900")
    assert files_of(run) == before


def test_an_old_request_to_stop_does_not_stop_a_queued_resume(run, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda increment: 0, raising=False)
    run.ask("stop")
    assert report("resume a --generations 4 --queue")["state"] == "finished"


def test_a_stop_asked_while_a_launched_run_starts_is_obeyed(run, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda increment: 0, raising=False)
    monkeypatch.setattr(launcher.subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
    flags = []

    class Process:
        def __init__(self, command, creationflags, **options):
            flags.append(creationflags)

        def wait(self):
            pass

    run.extend(9)
    with monkeypatch.context() as patch:
        patch.setattr(launcher.subprocess, "Popen", Process)
        launcher.launch(run)
    run.ask("stop")
    assert launcher.train(run, queued=True).state == "stopped"
    assert flags[0] & 0x08000000


def refuse(*arguments):
    raise PermissionError(13, "Access is denied")


def test_a_run_with_a_file_held_open_is_not_half_deleted(run, monkeypatch):
    before = files_of(run)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", refuse)
        with pytest.raises(UserError, match="another program"):
            run.delete()
    assert files_of(run) == before
    run.delete()
    assert list(run.folder.parent.iterdir()) == []


def test_files_that_cannot_be_read_do_not_end_a_listing(run, monkeypatch):
    monkeypatch.setattr(Path, "read_bytes", refuse)
    assert "Access is denied" in run.summary()["reason"]
    assert "Access is denied" in run.status().reason
