"""Paired leads, practice, training time and the class's report. Scripts stand in for all the people."""

import csv
import sqlite3
import urllib.parse

import numpy as np
import pytest
from scipy import stats

from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.training.passing import passing_among
from ai.training.plan import Plan
from ai.training.run_folder import create_run
from game.scores import baselines, merging
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.snake.settings import Snake
from game.storage.folders import ASSETS, ROOT

from commands import refusal, report, run
from fixtures import SMALL, record


def rows_shown(*words):
    (table,) = report("baseline show", *words)["baselines"]
    return {row["name"]: row for row in table["rows"]}


def test_a_lead_over_a_bot_is_paired_by_seed_and_a_groups_is_over_people():
    ana = record(Scores(), "Ana", games=4)
    bo = record(Scores(), "Bo", "scripted", games=6)
    rows = rows_shown()
    paired = stats.ttest_rel(ana, bo[:4])
    lead = np.mean(ana) - np.mean(bo[:4])
    assert rows["Ana"]["leads"]["scripted"]["mean"] == pytest.approx(lead)
    assert rows["Ana"]["leads"]["scripted"]["mean_ci"] == pytest.approx(paired.confidence_interval())
    assert rows["Bo"]["leads"]["scripted"] == {"mean": 0, "mean_ci": [0, 0]}
    over_people = stats.ttest_1samp([lead, 0], 0).confidence_interval()
    assert rows["novice"]["leads"]["scripted"]["mean_ci"] == pytest.approx(over_people)


def test_the_printed_leads_tell_a_persons_attempts_apart():
    record(Scores(), "Ana", games=1)
    record(Scores(), "Ana", games=1)
    assert "attempt 2" in run("baseline show")[1].partition("paired by seed")[2]


def test_a_python_file_is_measured_beside_the_people_and_a_missing_player_is_refused(tmp_path):
    record(Scores(), "Ana", games=2)
    path = str(ROOT / "examples/careful_snake.py")
    rows = rows_shown("--players", path)
    assert (rows[path]["games"], rows[path]["note"]) == (2, "a user's code")
    assert path in rows["Ana"]["leads"]
    assert "gone.py" in refusal("baseline show --players", tmp_path / "gone.py")
    assert "Did you mean 'dodger'" in refusal("baseline show --players doger")


def test_practice_survives_leaving_the_briefing_a_merge_and_the_spreadsheet(tmp_path):
    pupil = Scores(tmp_path / "pupil.db")
    pupil.count_practice(pupil.open_set(pupil.person("Ana"), "novice", SMALL, 3))
    record(pupil, "Ana")
    record(pupil, "Ana")
    merging.merge(Scores(), [pupil.path])
    assert {row.attempt: row.practice_games for row in baselines.recorded(Scores(), SMALL)} == {1: 1, 2: 0}
    with open(report("baseline export")["file"], encoding="utf-8-sig") as file:
        assert [row["practice_games"] for row in csv.DictReader(file)] == ["1"] * 3 + ["0"] * 3


def test_an_exported_database_merges_whole(tmp_path):
    record(Scores(), "Ana")
    assert report("baseline export", tmp_path / "ana.db")["games"] == 3
    teacher = Scores(tmp_path / "teacher.db")
    assert merging.merge(teacher, [tmp_path / "ana.db"]).added == 3
    assert baselines.recorded(teacher, SMALL) == baselines.recorded(Scores(), SMALL)
    assert "would do nothing" in refusal("baseline export --encoding rich", tmp_path / "out.csv")


def run_with_tests(name, config, rows, settings=SMALL.settings):
    """Each row is seconds, width and score."""
    made = create_run(Plan.of(settings, config), name)
    lines = [f"{n},{n},{n},{seconds},{width},5,{score},1" for n, (seconds, width, score) in enumerate(rows, 1)]
    made.metrics.write_text("\n".join(["test,games,total_steps,seconds,width,height,score,version", *lines]))
    return made


def test_the_time_to_pass_a_person_is_the_quickest_first_test_above_them_on_their_board():
    runs = [
        run_with_tests("slow", PPO(), [(5, 6, 1), (40, 6, 30)]),
        run_with_tests("quick", DQN(), [(1, 5, 99), (2, 6, 10), (7, 6, 11), (9, 6, 12)]),
        run_with_tests("elsewhere", PPO(), [(1, 6, 99)], Snake("6x5", "none")),
        run_with_tests("inherits", PPO(start_from="scripted"), [(1, 6, 99)]),
    ]
    passed = passing_among(runs, SMALL.settings, 10)
    assert (passed.seconds, passed.has_passed, passed.run[:5]) == (7, True, "quick")
    behind = passing_among(runs, SMALL.settings, 50)
    assert (behind.seconds, behind.has_passed, behind.run[:4]) == (40, False, "slow")
    assert passing_among(runs, Snake(), 1) is None


def test_the_reports_method_says_what_was_recorded_and_names_stay_text(tmp_path):
    scores = Scores()
    scores.count_practice(scores.open_set(scores.person("<b>Ana"), "novice", SMALL, 3))
    record(scores, "<b>Ana")
    record(scores, "<b>Ana")
    record(scores, "Bo", level="experienced", games=5)
    record(scores, "Cy", stop_after=1)
    record(scores, "Di")
    with sqlite3.connect(scores.path) as db:
        db.execute("UPDATE sets SET practice_games = NULL WHERE person IN (SELECT id FROM people WHERE name = 'Di')")
    report("baseline report --out", tmp_path / "class.html")
    page = (tmp_path / "class.html").read_text("utf-8")
    for words in (
        "3 people (2 novice and 1 experienced, by their own account) completed a first set of 3 to 5 games",
        "at 4 turns a second",
        "1 person played 1 unscored practice game, 1 person played no practice game and practice was not recorded",
        "leave out 1 later attempt and 1 incomplete set",
        "&lt;b&gt;Ana",
    ):
        assert words in page
    assert "<b>" not in urllib.parse.unquote(page)
    assert "exists already" in refusal("baseline report --out", tmp_path / "class.html")


def test_a_report_without_names_has_no_name_id_map_or_bot_of_anyones(tmp_path):
    drawn = (ASSETS / "maps/snake/pillars.txt").read_text("utf-8").replace("Pillars", "Quimby's maze")
    (tmp_path / "maze.txt").write_text(drawn, "utf-8")
    (tmp_path / "quimby.safetensors").write_bytes((ASSETS / "bots/snake/champion.safetensors").read_bytes())
    conditions = Conditions.measured(Snake(map=str(tmp_path / "maze.txt")), "normal")
    record(Scores(), "Quimby", "random", conditions=conditions, games=1)
    pages = []
    for flags in ((), ("--no-names",)):
        saved = report("baseline report", *flags, "--players", tmp_path / "quimby.safetensors")["file"]
        with open(saved, encoding="utf-8") as file:
            pages.append(urllib.parse.unquote(file.read()).lower())
    assert "s maze" in pages[0]
    assert "person 1" in pages[1]
    assert "quimby" not in pages[1]
    assert Scores().people()[0].id[:8] not in pages[1]
