"""The runs and bots that release 0.1.0 wrote. KILLS=20 makes a long run."""

import json
import random
import shutil
import time
from dataclasses import make_dataclass

import numpy as np
import pytest

from ai.learners.registry import LEARNERS
from ai.training import launcher
from ai.training.metrics import read_metrics
from ai.training.run_folder import find_run
from game.catalog import GAMES
from game.options.fields import option
from game.storage.folders import ROOT

from commands import kills, report, script
from runs import outcome

RELEASE = ROOT / "tests/data/release-0.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_bytes())
EVAL_GAMES = 20


@pytest.fixture(autouse=True)
def old_saves(saves):
    shutil.copytree(RELEASE / "saves", saves)


def with_a_new_option(options, **attributes):
    field = ("novelty", int, option(2, "Added by a later release.", 1, 2, before=1))
    return make_dataclass(options.__name__, [field], bases=(options,), namespace=attributes, frozen=True)


@pytest.fixture(params=["this release", "a later release"])
def release(request, monkeypatch):
    """The later one has a new option in each game and learner, and a new version of each rule set."""
    if request.param == "this release":
        return
    for name, config in LEARNERS.items():
        monkeypatch.setitem(LEARNERS, name, with_a_new_option(config))
    for name, settings in GAMES.items():
        newer = property(lambda self, settings=settings: settings.rule_set_versions.fget(self) * 2)
        monkeypatch.setitem(GAMES, name, with_a_new_option(settings, rule_set_versions=newer))
    plan = find_run("ppo-arcade").plan()
    assert (plan.config.novelty, plan.settings.novelty, plan.settings.rules_version) == (1, 1, 1)


def test_its_runs_are_listed_as_they_were(release):
    fields = ("state", "learner", "games", "steps", "best")
    listed = {run["name"]: {field: run[field] for field in fields} for run in report("runs")["runs"]}
    assert listed == EXPECTED["runs"]


@pytest.mark.parametrize("name", EXPECTED["runs"])
def test_each_run_trains_further_and_keeps_its_past(release, name):
    run = find_run(name)
    old_metrics = run.metrics.read_bytes()
    old_tests = len(read_metrics(run.metrics)["test"])
    old_snapshots = {path: path.read_bytes() for path in run.history()}
    plan = run.plan()
    assert report(f"resume {name} --{plan.config.unit} {2 * plan.budget}")["state"] == "finished"
    assert run.metrics.read_bytes().startswith(old_metrics)
    assert {path: path.read_bytes() for path in old_snapshots} == old_snapshots
    columns = read_metrics(run.metrics)
    assert len(columns["test"]) > old_tests
    assert (np.diff(columns["total_steps"]) > 0).all()
    assert np.isfinite(list(columns.values())).all()
    assert run.plan().settings.rules_version == 1


def test_its_bots_and_runs_score_as_they_did(release):
    """Another processor's rounding may tip one close choice, and so one game. A change of ours would move more."""
    differing = {}
    for line, expected in EXPECTED["evals"].items():
        result = report(f"eval {line} --games {EVAL_GAMES} --rules-version 1")
        found = {measure: result[measure] for measure in expected}
        if found != pytest.approx(expected):
            differing[line] = found
            assert found == pytest.approx(expected, rel=0.1), line
    assert len(differing) <= 1, differing


def test_a_run_takes_copies_of_its_players_when_it_is_first_resumed(saves):
    report("resume ppo-child --steps 1152")
    find_run("ppo-thesis").delete()
    (saves / "bots/kept.safetensors").unlink()
    assert report("resume ppo-child --steps 1280")["steps"] == 1280


KILLABLE_RESUME = """
import sys
import main
from ai.training import trainer
trainer.SAVE_EVERY = trainer.PUBLISH_EVERY = 0
trainer.SAVING_SHARE = 100
for name in sys.argv[1:]:
    print("resuming", flush=True)
    main.main(["resume", name, "--steps", "1536"])
"""


def test_kills_while_a_run_is_first_resumed_lose_nothing(saves):
    """Each process first resumes a spare copy, so that it is warm and its time goes on the files."""
    rng = random.Random(0)

    def old_copy(name):
        shutil.copytree(RELEASE / "saves/runs/ppo-child", saves / "runs" / name)
        return name

    def resume(name):
        run = find_run(name)
        run.extend(1536)
        launcher.train(run)
        return outcome(run)

    expected = resume(old_copy("alone"))
    start = time.monotonic()
    resume(old_copy("timed"))
    seconds = time.monotonic() - start
    for kill in range(kills(1)):
        names = [old_copy(f"spare-{kill}"), old_copy(f"killed-{kill}")]
        with script(KILLABLE_RESUME, *names) as process:
            begun = 0
            for line in process.stdout:
                begun += line == "resuming\n"
                if begun == len(names):
                    break
            time.sleep(rng.random() * seconds)
            process.kill()
        assert begun == len(names)
        assert resume(names[-1]) == expected
