"""Scripts stand in for all the people."""

from pathlib import Path

import pygame

from ai.training import launcher
from ai.training.run_folder import all_runs
from ai.viewer.teaching import lessons
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.snake.settings import Snake

from commands import TINY_PPO, report
from fixtures import record


def merged(person):
    person.until(lambda: not person.screen.job and not person.screen.waiting)
    return {Path(outcome.file).name: outcome.words for outcome in person.screen.outcomes}


def test_a_pupil_exports_and_a_teacher_merges_and_reports_with_no_terminal(person, saves, tmp_path):
    record(Scores(), "Ana")
    person.press("l", "e", "enter")
    handed_in = Path(person.screen.text)
    assert "ana" in handed_in.name
    person.press("c")
    assert pygame.scrap.get_text() == str(handed_in)
    Scores().remove(Scores().person("Ana"))
    record(Scores(handed_in.parent / "Bo" / "scores.db"), "Bo", games=2)
    (handed_in.parent / "essay.db").write_text("not a database " * 20)
    person.press("m", "p")
    person.type(f'"{handed_in.parent}"')
    person.press("enter")
    assert merged(person) == {
        handed_in.name: "Added 3 games",
        "scores.db": "Added 2 games",
        "essay.db": "Not merged: it cannot be read",
    }
    person.press("esc", "p")
    person.answer("With names")
    assert "<td>Bo</td>" in Path(person.screen.text).read_text("utf-8")


def test_a_sets_result_gives_the_training_time_of_a_real_run_and_none_without_one(person):
    record(Scores(), "Ana", "random")
    person.press("l")
    person.catch_up()
    person.click(f"standing {len(person.screen.standings()) - 1}")
    result = person.screen
    person.until(result.passing.done)
    assert "No run here can say" in result.training_time()
    report(f"train snake --size 6x5 {TINY_PPO} --name mine")
    result.uncover()
    person.until(result.passing.done)
    assert "mine (PPO, no aids)" in result.training_time()


def test_one_key_teaches_a_bot_that_can_be_watched_played_and_trained_on(person, monkeypatch):
    monkeypatch.setattr(lessons, "launch", lambda run: None)
    usual = Conditions.measured(Snake(), "normal")
    record(Scores(), "Ana", "scripted", conditions=usual, stop_after=1)
    person.press("l", "t", "t")
    assert (person.where, all_runs()) == ("Teach", [])
    assert "Play about 2 more games" in person.window.message
    record(Scores(), "Ana", "scripted", conditions=usual)
    person.press("esc", "t")
    (taught,) = all_runs()
    launcher.train(taught, lambda status: taught.ask("stop"))
    person.catch_up()
    assert len(person.screen.plots[0].series[0].y) > 0
    for key, screen in (("w", "Watch"), ("p", "Play"), ("g", "Compare")):
        person.press(key)
        assert person.where == screen
        person.window.pop()
        person.settle()
    assert {run.plan().config.start_from for run in all_runs() if run != taught} == {taught.name, ""}
    person.press("esc", "t")
    assert (person.screen.feed.run, len(all_runs())) == (taught, 3)


def test_score_files_that_are_dropped_together_are_merged_on_one_screen(person, tmp_path):
    paths = [tmp_path / f"{name}.db" for name in ("Ana", "Bo")]
    for path in paths:
        record(Scores(path), path.stem)
    drops = [pygame.Event(pygame.DROPFILE, file=str(path)) for path in paths]
    person.send(drops[0])
    assert "open Baselines" in person.window.message
    person.press("l")
    person.send(*drops)
    assert merged(person) == {"Ana.db": "Added 3 games", "Bo.db": "Added 3 games"}
    person.press("esc")
    assert len(person.screen.persons) == 2
