import csv
import os
import sqlite3

import numpy as np
import pytest
from scipy import stats

from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.scores import baselines, merging
from game.scores.saving import Saver, set_session
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.session.session import Session
from game.snake.settings import Snake

from commands import refusal, report
from fixtures import SMALL, record


def test_a_persons_row_has_their_mean_and_students_interval():
    made = record(Scores(), "Ana", games=8)
    (row,) = baselines.recorded(Scores(), SMALL)
    assert (row.name, row.games, row.mean) == ("Ana", 8, pytest.approx(np.mean(made)))
    assert row.interval == pytest.approx(stats.t.interval(0.95, 7, np.mean(made), stats.sem(made)))


def test_a_groups_mean_weighs_people_equally_and_leaves_out_second_attempts():
    scores = Scores()
    ana = record(scores, "Ana", games=2)
    bo = record(scores, "Bo", "scripted", games=9)
    record(scores, "ana ", "scripted")
    record(scores, "Cy", level="experienced")
    people = baselines.recorded(scores, SMALL)
    novices, _ = baselines.groups(people)
    assert (novices.people, novices.games, novices.mean) == (2, 11, pytest.approx((np.mean(ana) + np.mean(bo)) / 2))
    assert sorted(row.note for row in people if row.name == "Ana") == ["novice", "novice, attempt 2"]


def test_other_conditions_are_never_pooled_and_only_matching_ones_make_lines():
    scores = Scores()
    record(scores, "Ana")
    record(scores, "Bo", conditions=Conditions.measured(Snake("6x5"), "slow"))
    record(scores, "Cy", conditions=Conditions.measured(Snake("6x5", "none"), "normal"))
    assert [row.name for row in baselines.recorded(scores, SMALL)] == ["Ana"]
    assert [name for name, _ in baselines.lines(scores, Snake("6x5"))] == ["novice (slow)", "novice"]
    assert baselines.lines(scores, Snake()) == []


def test_a_set_that_is_left_goes_on_with_the_next_seed():
    scores = Scores()
    in_two_goes = record(scores, "Ana", games=5, stop_after=2) + record(scores, "Ana")
    assert in_two_goes == record(scores, "Bo", games=5)
    assert [known.attempt for known in scores.sets()] == [1, 1]


def test_a_game_that_is_quit_counts_as_a_death_and_one_cut_off_is_unfinished():
    scores = Scores()
    conditions = Conditions.measured(Bomberman(), "normal")
    recorded = scores.open_set(scores.person("Ana"), "novice", conditions, 2)
    session = Session(set_session(recorded))
    saver = Saver(session, scores, recorded)
    saver.begin()
    session.match.play(np.zeros(4))
    saver.save(leaving=True)
    session.next_game()
    saver.begin()
    assert [(game.ending, game.score) for game in scores.recent(5)] == [(None, None), ("quit", -301)]
    assert baselines.recorded(scores, conditions)[0].note == "novice, 1 unfinished"
    assert baselines.groups(baselines.recorded(scores, conditions)) == []


def test_bots_are_measured_on_the_seeds_that_people_played():
    made = record(Scores(), "Ana", "scripted", games=4)
    (table,) = report("baseline show")["baselines"]
    means = {row["name"]: row["mean"] for row in table["rows"]}
    assert means["scripted"] == means["Ana"] == means["novice"] == pytest.approx(np.mean(made))
    assert {"paper", "easy", "medium", "hard", "champion"} < set(means)


@pytest.mark.parametrize(
    "name", ["=1+1", "+SUM(A1)", "@cmd", "-2", "007", 'Zoë, "Z"; Müller', "'); DROP TABLE games;--"]
)
def test_any_name_reaches_the_spreadsheet_as_text(tmp_path, name):
    made = record(Scores(), name)
    report("baseline export", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["name"], int(row["score"])) for row in rows] == [
        (name if name[0] == "Z" else f"'{name}", score) for score in made
    ]
    assert "exists already" in refusal("baseline export", tmp_path / "out.csv")


def test_merging_twice_is_merging_once_and_namesakes_stay_two(tmp_path):
    record(Scores(), "Ana")
    record(Scores(tmp_path / "other.db"), "Ana", "scripted", games=4)
    before = (tmp_path / "other.db").read_bytes()
    assert report("baseline merge", tmp_path / "other.db") == {
        "added": 4,
        "already_here": 0,
        "people_added": 1,
        "refused": [],
    }
    assert report("baseline merge", tmp_path / "other.db") == {
        "added": 0,
        "already_here": 4,
        "people_added": 0,
        "refused": [],
    }
    assert sorted((row.name[:5], row.games) for row in baselines.recorded(Scores(), SMALL)) == [
        ("Ana", 3),
        ("Ana #", 4),
    ]
    assert (tmp_path / "other.db").read_bytes() == before


@pytest.mark.parametrize(
    ("tampering", "reason"),
    [
        ("UPDATE games SET score = 999 WHERE number = 1", "not 999"),
        ("UPDATE games SET seed = 5 WHERE number = 1", "seed"),
        ("DELETE FROM replays WHERE rowid = 1", "no replay"),
        ("UPDATE replays SET replay = x'00' WHERE rowid = 1", "cut short"),
    ],
)
def test_a_game_that_does_not_replay_to_its_score_is_refused(tmp_path, tampering, reason):
    other = Scores(tmp_path / "other.db")
    record(other, "Eve")
    with other.writing() as db:
        db.execute(tampering)
    merged = merging.merge(Scores(), [other.path])
    assert (merged.added, len(merged.refused)) == (2, 1)
    assert reason in merged.refused[0]["reason"]


def test_renaming_keeps_a_persons_games_and_removing_takes_only_theirs():
    scores = Scores()
    record(scores, "Ana")
    record(scores, "Bo")
    with pytest.raises(UserError, match="Someone else"):
        scores.rename(scores.person("Ana"), "BO")
    scores.rename(scores.person("Ana"), "Anaïs")
    scores.remove(scores.person("Bo"))
    assert [game.person.name for game in scores.recent(9)] == ["Anaïs"] * 3


def foreign(path):
    path.unlink()
    with sqlite3.connect(path) as db:
        db.execute("CREATE TABLE recipes (name)")


def newer(path):
    with sqlite3.connect(path) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (foreign, "another program"),
        (newer, "newer"),
        (lambda path: path.write_text("name,score\n" * 50), "not a database"),
        (lambda path: os.truncate(path, 6000), "malformed"),
    ],
)
def test_a_bad_database_is_named_with_its_cause_and_left_alone(spoil, cause):
    scores = Scores()
    record(scores, "Ana")
    spoil(scores.path)
    before = scores.path.read_bytes()
    with pytest.raises(UserError) as writing:
        scores.person("Bo")
    for message in (refusal("baseline show"), refusal("baseline merge", scores.path), str(writing.value)):
        assert "scores.db" in message
        assert cause in message
    assert scores.path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="the file would really take 3 GB of the disk")
def test_an_oversized_database_is_refused_at_once(tmp_path):
    (tmp_path / "huge.db").touch()
    os.truncate(tmp_path / "huge.db", 3_000_000_000)
    assert "too large" in refusal("baseline merge", tmp_path / "huge.db")


def test_a_whole_class_is_merged_at_once_or_not_at_all(tmp_path):
    paths = [tmp_path / f"{name}.db" for name in ("Ana", "Bo")]
    for path in paths:
        record(Scores(path), path.stem)
    assert "no score database" in refusal("baseline merge", *paths, tmp_path / "Cy.db")
    assert Scores().count() == 0
    merged = report("baseline merge", *paths, paths[0])
    assert merged == {"added": 6, "already_here": 3, "people_added": 2, "refused": []}


def test_a_folder_is_merged_without_the_files_that_macos_and_windows_leave_in_it(tmp_path):
    record(Scores(tmp_path / "class/Ana/scores.db"), "Ana")
    record(Scores(tmp_path / "class/Bo.DB"), "Bo")
    for name in ("._Bo.DB", "Ana/Thumbs.db"):
        (tmp_path / "class" / name).write_text("not scores")
    assert report("baseline merge", tmp_path / "class")["added"] == 6
    (tmp_path / "empty").mkdir()
    assert "has 0 .db files" in refusal("baseline merge", tmp_path / "empty")


def test_a_game_whose_person_is_missing_is_reported_and_not_exported_without_a_name(tmp_path):
    record(Scores(), "Ana")
    with sqlite3.connect(Scores().path) as db:
        db.execute("DELETE FROM people")
    assert "scores.db is damaged" in refusal("baseline export", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("number", [-1, 3, None])
def test_a_game_with_no_place_in_its_set_is_reported(number):
    record(Scores(), "Ana")
    with Scores().writing() as db:
        db.execute("UPDATE games SET number = ? WHERE number = 2", (number,))
    assert "scores.db cannot be used: a game has no place" in refusal("baseline show")
