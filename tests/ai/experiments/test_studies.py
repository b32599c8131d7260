import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from ai.cli.program import build_parser
from ai.experiments.out_folder import locked
from ai.experiments.studies.presets import STUDIES, study, trials
from ai.experiments.studies.snake import draw_figure
from ai.experiments.sweeps.figures import colour_of, line_style_of
from ai.experiments.sweeps.report import write_report
from ai.experiments.sweeps.results import Results, load_results
from ai.experiments.sweeps.running import collect, run_trials
from ai.experiments.sweeps.statistics import bootstrap_interval, compare, standard_error
from ai.experiments.sweeps.trial import Outcome
from ai.training.run_folder import all_runs
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.snake.settings import Snake
from game.storage.folders import ROOT

from commands import eventually, refusal, report, spawn
from fixtures import record

SMALL = "study bomberman --arms greedy Max_Boltzmann --seeds 2 --budget 2"


def without_times(folder):
    results = load_results(folder)
    return {name: row | {"seconds": 0} for name, row in results.runs.items()}, results.curves


def test_by_default_a_study_has_its_papers_full_size():
    bomberman = trials("bomberman")
    snake = trials("snake")
    assert (len(bomberman), {trial.plan.budget for trial in bomberman}) == (180, {100})
    assert sorted(trial.plan.budget for trial in snake) == [400_000] * 20 + [5_000_000] * 40
    assert len({trial.name for trial in bomberman + snake}) == 240


def test_statistics_take_the_run_as_the_unit():
    values = np.array([1.0, 2, 3, 4, 5])
    assert standard_error(values) == pytest.approx(np.sqrt(2.5 / 5))
    assert bootstrap_interval(values) == pytest.approx((1.8, 4.2), abs=0.21)
    assert (compare(values + 10, values).beats, compare(values + 10, values).verdict) == (1, "better")
    assert (compare(values + 1, values).beats, compare(values + 1, values).verdict) == (0.68, "within noise")
    assert compare(values[:1], values).verdict == "too few runs to tell"


@pytest.fixture
def cluster(tmp_path):
    """A scheduler in this process, and two workers that have none of our saves."""
    from distributed import LocalCluster

    (tmp_path / "scratch").mkdir()
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "FUSEFANG_SAVES": str(tmp_path / "unused"),
        "TMPDIR": str(tmp_path / "scratch"),
    }
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler:
        flags = "--nthreads 1 --no-nanny --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address, *flags.split()]
        workers = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for _ in range(2)]
        yield scheduler, workers
        for worker in workers:
            worker.kill()
            worker.wait()


def test_one_core_two_cores_and_a_cluster_that_loses_a_worker_give_the_same_results(tmp_path, monkeypatch, cluster):
    interrupted = spawn(SMALL, "--cores", 1, "--out", tmp_path / "local")
    eventually((tmp_path / "local/runs.csv").exists)
    interrupted.send_signal(signal.SIGINT)
    out, err = interrupted.communicate()
    assert "stopped early" in out
    assert "4 runs to do, 1 at a time: about" in err
    assert report(SMALL, "--cores", 2, "--out", tmp_path / "local")["runs"] == 4
    assert "another budget" in refusal(SMALL, "--budget", 4, "--out", tmp_path / "local")

    scheduler, workers = cluster
    scheduler.wait_for_workers(2, timeout=60)
    monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "cluster-saves"))

    def kill_a_busy_worker():
        eventually(lambda: len(list((tmp_path / "scratch").glob("*/thesis-*"))) >= 2)
        workers[0].kill()

    with ThreadPoolExecutor(1) as background:
        killed = background.submit(kill_a_busy_worker)
        report(SMALL, "--cluster", scheduler.scheduler_address, "--out", tmp_path / "cluster")
        killed.result()
    assert without_times(tmp_path / "cluster") == without_times(tmp_path / "local")
    assert [run.status().state for run in all_runs()] == ["finished"] * 4
    assert not (tmp_path / "unused").exists()


def test_a_run_that_fails_is_reported_and_is_in_no_mean(tmp_path):
    sound, doomed = trials("bomberman", arms=["greedy"], seeds=2, budget=1)
    doomed = replace(doomed, plan=replace(doomed.plan, config=doomed.plan.config.but(learning_rate=50)))
    results, _ = run_trials(study("bomberman"), [sound, doomed], tmp_path, 1, None, print, print)
    text = write_report(study("bomberman"), results, tmp_path).read_text("utf-8")
    assert f"| {doomed.name} | The weights diverged" in text
    assert "| greedy | 1 |" in text


@pytest.mark.parametrize("game", ["bomberman", "snake"])
def test_the_published_report_is_what_the_committed_results_give(game, tmp_path):
    folder = ROOT / "docs" / "studies" / game
    for name in ("runs.csv", "curves.csv"):
        (tmp_path / name).write_bytes((folder / name).read_bytes())
    report(f"study {game} --redraw --out", tmp_path)
    assert (tmp_path / "report.md").read_text("utf-8") == (folder / "report.md").read_text("utf-8")
    assert all_runs() == []


def test_the_manuals_commands_name_exactly_the_snake_runs_that_are_published():
    named = set()
    for line in re.findall(r"fusefang (study snake --parts .*)", (ROOT / "docs/studies.md").read_text("utf-8")):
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


def test_the_default_bomberman_study_names_exactly_the_runs_that_are_published():
    assert {trial.name for trial in trials("bomberman")} == set(load_results(ROOT / "docs/studies/bomberman").runs)


ONE_RUN = "study bomberman --arms greedy --seeds 1 --budget 1 --out"


@pytest.fixture
def published(tmp_path):
    """A copy of the published Bomberman study's folder."""
    return shutil.copytree(ROOT / "docs/studies/bomberman", tmp_path / "published")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_run_that_was_trained_further_is_kept_and_is_not_reported(tmp_path, in_process):
    report(ONE_RUN, tmp_path / "first")
    (longer,) = all_runs()
    report("resume --generations 2", longer.name)
    report(ONE_RUN, tmp_path / "second")
    assert without_times(tmp_path / "second") == without_times(tmp_path / "first")
    assert {run.name: run.plan().budget for run in all_runs()} == {longer.name: 2, f"{longer.name}-2": 1}


def test_another_arm_with_another_budget_is_refused(tmp_path):
    (trial,) = trials("bomberman", arms=["max-boltzmann"], seeds=1, budget=4)
    outcome = Outcome({"state": "finished", "tests": 1}, [{"games": 40_000}])
    collect(iter([(trial, outcome)]), Results(), tmp_path / "study")
    assert "another budget" in refusal(ONE_RUN, tmp_path / "study")


def test_a_folder_that_already_mixes_budgets_is_not_drawn(published):
    results = load_results(published)
    name = next(iter(results.runs))
    results.curves[name].pop()
    results.runs[name]["tests"] -= 1
    results.save(published)
    assert "different budgets" in refusal("study bomberman --redraw --out", published)


@pytest.mark.parametrize("name", ["report.md", "runs.csv", "curves.csv", "figure-5-1.png"])
def test_someones_own_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert name in refusal(ONE_RUN, tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_a_report_that_someone_wrote_in_is_never_replaced(published):
    with (published / "report.md").open("a") as file:
        file.write("My notes")
    assert "report.md" in refusal("study bomberman --redraw --out", published)


def test_a_finished_study_from_the_first_release_is_taken_up_without_training(published):
    path = published / "report.md"
    text = path.read_text("utf-8")
    path.write_text(text[: text.index("\n<!-- checksum")], "utf-8")
    assert report("study bomberman --out", published)["runs"] == 180
    assert path.read_text("utf-8") == text
    assert all_runs() == []


def test_the_other_games_folder_is_left_as_it_is(published):
    before = contents(published)
    assert "no run of the snake study" in refusal("study snake --redraw --out", published)
    assert contents(published) == before


def test_a_second_study_into_a_folder_that_is_in_use_is_refused(tmp_path):
    with locked(tmp_path, ""):
        assert "Another study" in refusal(ONE_RUN, tmp_path)


def test_the_rows_written_grow_in_proportion_to_the_runs(tmp_path, monkeypatch):
    sizes = []
    monkeypatch.setattr(Results, "save", lambda results, folder: sizes.append(len(results.runs)))
    outcomes = ((trial, Outcome({"state": "finished"})) for trial in trials("bomberman", seeds=200))
    collect(outcomes, Results(), tmp_path)
    assert sizes[-1] == 1800
    assert sum(sizes) < 25 * 1800


def test_more_arms_than_colours_can_still_be_told_apart():
    (part,) = STUDIES["bomberman"]
    part = replace(part, arms={f"arm {number}": part.first_arm for number in range(20)})
    assert len({(colour_of(part, arm), line_style_of(part, arm)) for arm in part.arms}) == 20


@pytest.mark.parametrize(
    ("game", "part", "budget", "regular", "extra"),
    [
        ("bomberman", 0, 2, [10_000, 20_000], [0, 2500, 15_000]),
        ("snake", 0, 1200, [500, 1000, 1200], [0, 25, 750]),
        ("snake", 4, 5_000_000, [8192, 106_496, 204_800], [0, 16_384, 147_456]),
    ],
)
def test_a_curve_keeps_only_the_regular_tests(game, part, budget, regular, extra):
    arm = STUDIES[game][part].first_arm
    curve = [{arm.axis: point} for point in sorted(regular + extra)]
    assert [test[arm.axis] for test in arm.regular_tests(curve, budget)] == regular


def test_runs_with_different_numbers_of_tests_are_compared_on_those_that_they_share():
    (part,) = STUDIES["bomberman"]
    results = Results()
    for trial, points in zip(trials("bomberman", arms=["greedy"], seeds=2), ([0, 5, 10], [5, 10]), strict=True):
        results.add(trial, {"state": "finished"}, [{"games": games} for games in points])
    assert results.tests(part, "greedy", "games").tolist() == [[5, 10], [5, 10]]
