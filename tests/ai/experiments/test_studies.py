import os
import re
import signal
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ai.cli.program import build_parser
from ai.experiments.studies.designs import STUDIES, trials
from ai.experiments.studies.report import write_report
from ai.experiments.studies.results import load_results
from ai.experiments.studies.running import run_trials
from ai.experiments.studies.snake import draw_figure
from ai.experiments.studies.statistics import bootstrap_interval, contest, standard_error
from ai.training.run_folder import all_runs
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.snake.settings import Snake
from game.storage.folders import ROOT

from commands import eventually, refusal, report, spawn
from fixtures import record

SMALL = "study bomberman --arms greedy Max_Boltzmann --seeds 2 --budget 3"


def without_times(folder):
    results = load_results(folder)
    return {name: row | {"seconds": 0} for name, row in results.runs.items()}, results.curves


def test_by_default_a_study_has_its_papers_full_size():
    bomberman, snake = trials("bomberman"), trials("snake")
    assert (len(bomberman), {trial.plan.budget for trial in bomberman}) == (160, {100})
    assert sorted(trial.plan.budget for trial in snake) == [400_000] * 20 + [5_000_000] * 40
    assert len({trial.name for trial in bomberman + snake}) == 220


def test_statistics_take_the_run_as_the_unit():
    values = np.array([1.0, 2, 3, 4, 5])
    assert standard_error(values) == pytest.approx(np.sqrt(2.5 / 5))
    assert bootstrap_interval(values) == pytest.approx((1.8, 4.2), abs=0.21)
    assert (contest(values + 10, values).beats, contest(values + 10, values).verdict) == (1, "better")
    assert (contest(values + 1, values).beats, contest(values + 1, values).verdict) == (0.68, "within noise")
    assert contest(values[:1], values).verdict == "too few runs to tell"


def test_one_core_two_cores_and_a_cluster_that_loses_a_worker_give_the_same_results(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "one-saves"))
    interrupted = spawn(SMALL, "--cores", 1, "--out", tmp_path / "one")
    eventually((tmp_path / "one/runs.csv").exists)
    interrupted.send_signal(signal.SIGINT)
    out, err = interrupted.communicate()
    assert "stopped early" in out
    assert "4 runs to do, 1 at a time: about" in err
    assert report(SMALL, "--cores", 1, "--out", tmp_path / "one")["runs"] == 4

    monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "two-saves"))
    report(SMALL, "--cores", 2, "--out", tmp_path / "two")
    assert without_times(tmp_path / "two") == without_times(tmp_path / "one")
    assert "another budget" in refusal(SMALL, "--budget", 4, "--out", tmp_path / "two")

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, dask, local = (
        f"tcp://127.0.0.1:{port}",
        [sys.executable, "-m", "dask"],
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    (tmp_path / "scratch").mkdir()
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "FUSEFANG_SAVES": str(tmp_path / "unused"),
        "TMPDIR": str(tmp_path / "scratch"),
    }
    commands = [
        [*dask, "scheduler", "--port", str(port), *local],
        *[[*dask, "worker", address, "--nthreads", "1", "--no-nanny", *local]] * 2,
    ]
    cluster = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for command in commands]
    try:
        from distributed import Client

        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "cluster-saves"))
        study = spawn(SMALL, "--cluster", address, "--out", tmp_path / "cluster")
        eventually(lambda: len(list((tmp_path / "scratch").glob("*/thesis-*"))) >= 2)
        cluster[1].kill()
        assert study.wait(120) == 0
    finally:
        for process in cluster:
            process.kill()
            process.wait()
    assert without_times(tmp_path / "cluster") == without_times(tmp_path / "one")
    assert [run.status().state for run in all_runs()] == ["finished"] * 4
    assert not (tmp_path / "unused").exists()


def test_a_run_that_fails_is_reported_and_is_in_no_mean(tmp_path):
    sound, doomed = trials("bomberman", arms=["greedy"], seeds=2, budget=1)
    doomed = replace(doomed, plan=replace(doomed.plan, config=doomed.plan.config.but(learning_rate=50)))
    results, _ = run_trials([sound, doomed], tmp_path, 1, None, print, print)
    text = write_report("bomberman", results, tmp_path).read_text()
    assert f"| {doomed.name} | The weights diverged" in text
    assert "| greedy | 1 |" in text


@pytest.mark.parametrize("game", ["bomberman", "snake"])
def test_the_published_report_is_what_the_committed_results_give(game, tmp_path):
    folder = ROOT / "docs" / "studies" / game
    for name in ("runs.csv", "curves.csv"):
        (tmp_path / name).write_bytes((folder / name).read_bytes())
    report(f"study {game} --redraw --out", tmp_path)
    assert (tmp_path / "report.md").read_text() == (folder / "report.md").read_text()
    assert all_runs() == []


def test_the_manuals_commands_name_exactly_the_snake_runs_that_are_published():
    named = set()
    for line in re.findall(r"fusefang (study snake --parts .*)", (ROOT / "docs/studies.md").read_text()):
        asked = build_parser().parse_args(line.split())
        named |= {trial.name for trial in trials("snake", asked.parts, budget=asked.budget)}
    assert named == set(load_results(ROOT / "docs/studies/snake").runs)


def test_snakes_curves_show_the_people_who_were_recorded_on_that_board():
    results = load_results(ROOT / "docs/studies/snake")
    made = record(Scores(), "Ana", conditions=Conditions.measured(Snake(), "normal"))
    parts = {part.name: part for part in STUDIES["snake"]}
    for name, lines in (("setting-2", [("novice humans", pytest.approx(np.mean(made)))]), ("figure-5", [])):
        curve, _ = draw_figure(results, parts[name], parts[name].common_board).axes
        assert [(note.get_text(), note.xy[1]) for note in curve.texts] == lines
