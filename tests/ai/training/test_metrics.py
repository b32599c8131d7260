from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ai.training import launcher
from ai.training.metrics import read_metrics
from ai.training.metrics_log import MetricsLog
from ai.training.run_folder import create_run, find_run
from ai.training.trainer import Trainer

from commands import TINY_QLEARNING, refusal, report
from runs import outcome


@pytest.fixture
def run():
    report(f"train {TINY_QLEARNING} --name a")
    return find_run("a")


def joined(lines):
    return "\r\n".join(lines) + "\r\n"


def figures(run):
    return {name: column.tolist() for name, column in read_metrics(run.metrics).items() if name != "seconds"}


HARMLESS = {
    "line feeds": lambda lines: "\n".join(lines) + "\n",
    "carriage returns": lambda lines: "\r".join(lines) + "\r",
    "no last line end": lambda lines: "\r\n".join(lines),
    "byte-order mark": lambda lines: "\ufeff" + joined(lines),
    "blank rows": lambda lines: joined(["", *lines[:2], "", ",,,", *lines[2:], ""]),
    "quotes": lambda lines: joined('"' + line.replace(",", '","') + '"' for line in lines),
    "a column of notes": lambda lines: joined(line + ',"très bien, non"' for line in lines),
    "nothing for nan": lambda lines: joined(lines).replace("nan", ""),
    "half a row": lambda lines: joined(lines) + "9,45",
}
HARMFUL = {
    "semicolons": lambda lines: joined(lines).replace(",", ";"),
    "lost rows": lambda lines: joined(lines[:-1]),
    "back in order": lambda lines: joined([lines[0], *lines[:0:-1]]),
    "after 'version'": lambda lines: joined("note," + line for line in lines),
    "'Mean'": lambda lines: joined([*lines, "Mean" + ",1" * lines[0].count(",")]),
    "no number in the column 'games'": lambda lines: joined([lines[0], lines[1].replace(",0,", ",,", 1), *lines[2:]]),
    "first line": lambda lines: joined(["My run", *lines]),
}


def save_again(run, change):
    run.metrics.write_bytes(change(run.metrics.read_text().splitlines()).encode())


@pytest.mark.parametrize("name", HARMLESS)
def test_metrics_saved_by_a_spreadsheet_read_and_resume_like_the_clean_file(run, name):
    before = figures(run)
    twin = create_run(replace(run.plan(), budget=4), "twin")
    launcher.train(twin)
    save_again(run, HARMLESS[name])
    np.testing.assert_equal(figures(run), before)
    report("resume a --generations 4")
    np.testing.assert_equal(figures(run), figures(twin))


@pytest.mark.parametrize("cause", HARMFUL)
def test_metrics_that_cannot_be_continued_are_refused_with_the_cause_and_left_alone(run, cause):
    save_again(run, HARMFUL[cause])
    before = run.metrics.read_bytes()
    message = refusal("resume a --generations 4")
    assert "metrics.csv" in message
    assert cause in message
    assert run.metrics.read_bytes() == before


def test_rows_are_written_by_the_files_header(tmp_path):
    path = tmp_path / "metrics.csv"
    path.write_text("test,games,total_steps,seconds,old,version\n1,1,1,1,7,1\n")
    log = MetricsLog(path, 1, [])
    log.add({"test": "2", "new": "9", "total_steps": "5", "games": "3", "seconds": "4", "version": "1"})
    log.flush()
    assert path.read_text().splitlines()[-1] == "2,3,5,4,nan,1"
    assert np.isnan(read_metrics(path)["old"][-1])


def test_metrics_held_open_by_a_spreadsheet_fail_no_run_and_lose_no_row(run, monkeypatch):
    twin = create_run(replace(run.plan(), budget=6), "twin")
    launcher.train(twin)
    open_path = Path.open

    def open_unless_held(path, mode="r", *arguments, **options):
        if path == run.metrics and mode == "a":
            raise PermissionError(13, "Permission denied")
        return open_path(path, mode, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", open_unless_held)
        assert report("resume a --generations 6")["state"] == "finished"
    assert "metrics.csv is open" in run.status().reason
    report("resume a")
    assert run.status().reason == ""
    assert outcome(run) == outcome(twin)


def test_a_test_at_step_0_is_logged_once_however_often_the_learner_makes_it(run):
    fresh = create_run(run.plan(), "fresh")
    tested = next(progress for progress in Trainer(fresh).learner.train(1) if progress.test)
    for _ in range(2):
        trainer = Trainer(fresh)
        trainer.learner.train = lambda budget: iter([replace(tested, spent=0, games=0, steps=0)])
        status = trainer.train(lambda: False, lambda status: None)
    assert (status.seconds_left, len(status.curve)) == (None, 1)
    assert read_metrics(fresh.metrics)["total_steps"].tolist() == [0]
    assert fresh.history() == [fresh.snapshot(0)]
