"""Only like is pooled with like, and each person counts once."""

import itertools
import json
import shutil
from dataclasses import dataclass

import numpy as np
import pytest

from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.scores import baselines, merging
from game.scores.saving import Saver, set_session
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.session.session import Seat, Session, casual_session
from game.snake.settings import Snake

from fixtures import SMALL, record


def play_and_save(scores, spec, scripts, recorded=None):
    session = Session(spec)
    players = [Script(spec.settings, name) if isinstance(name, str) else name for name in scripts]
    while not session.match.over:
        session.match.play(session.match.choices(players, {}))
    Saver(session, scores, recorded).save()


def copy_of(scores, path, renamed_to=None):
    copy = Scores(shutil.copy(scores.path, path))
    if renamed_to:
        copy.rename(copy.person("Player"), renamed_to)
    return copy


def rows(scores):
    return sorted((row.name, row.games, row.attempt) for row in baselines.recorded(scores, SMALL))


def test_stored_conditions_hold_every_value_so_that_a_default_may_change():
    stored = json.loads(Conditions.measured(Snake(), "normal").key())
    assert stored["settings"].keys() == {"game", *Snake.options()}
    assert stored["settings"]["rules_version"] == Snake().newest_rules_version


@dataclass(frozen=True)
class Trained(Script):
    edition: str = ""


def test_scores_against_a_replaced_bot_are_not_pooled_with_those_against_the_new():
    scores = Scores()
    for edition in ("", "1f00ba77", "2c0ffee0", "2c0ffee0"):
        seats = [Seat("Ana"), Seat("easy", Trained(SMALL.settings, "random", edition))]
        play_and_save(scores, casual_session(SMALL.settings, seats, seed=1), ["dodger", "random"])
    counts = {
        played.rival_labels()[0]: len(scores.high_scores(played)) for played in scores.conditions_played("casual")
    }
    assert counts == {"easy": 1, "easy #1f00ba": 1, "easy #2c0ffe": 2}


def test_only_whole_sets_count_in_a_groups_mean():
    scores = Scores()
    whole = record(scores, "Ana")
    record(scores, "Bo", "scripted", games=10, stop_after=1)
    people = baselines.recorded(scores, SMALL)
    (novices,) = baselines.groups(people)
    assert (novices.people, novices.mean) == (1, pytest.approx(np.mean(whole)))
    assert [row.note for row in people if row.name == "Bo"] == ["novice, 9 to play"]


def test_people_who_put_their_names_on_copies_of_one_folder_stay_apart(tmp_path):
    original = Scores(tmp_path / "original.db")
    play_and_save(original, casual_session(SMALL.settings, [Seat("Player")], seed=1), ["dodger"])
    copies = [copy_of(original, tmp_path / f"{name}.db", name) for name in ("Ben", "Cy")]
    for copy in copies:
        record(copy, copy.path.stem)
    empty = Scores()
    for target, order in itertools.product((original, empty), (copies, copies[::-1])):
        assert not merging.merge(target, [copy.path for copy in order]).refused
        assert rows(target) == [("Ben", 3, 1), ("Cy", 3, 1)]
    merging.merge(copies[0], [copies[1].path])
    assert rows(copies[0]) == [("Ben", 3, 1), ("Cy", 3, 1)]


def test_people_who_went_on_with_one_set_on_copies_each_have_it_whole(tmp_path):
    original = Scores()
    record(original, "Player", stop_after=1)
    copies = [copy_of(original, tmp_path / f"{name}.db", name) for name in ("Ben", "Cy")]
    for _ in range(2):
        for copy in copies:
            record(copy, copy.path.stem, stop_after=1)
        assert not merging.merge(original, [copy.path for copy in copies]).refused
    assert rows(original) == [("Ben", 3, 1), ("Cy", 3, 1), ("Player", 1, 1)]
    assert merging.merge(Scores(tmp_path / "onward.db"), [original.path]) == merging.Merged(added=7, people_added=3)


def test_one_persons_sets_from_two_copies_are_a_first_and_a_second_attempt(tmp_path):
    home = Scores(tmp_path / "home.db")
    home.person("Ana")
    school = copy_of(home, tmp_path / "school.db")
    record(home, "Ana", games=2)
    record(school, "Ana", games=3)
    for number, paths in enumerate(itertools.permutations([home.path, school.path])):
        target = Scores(tmp_path / f"{number}.db")
        merging.merge(target, paths)
        assert rows(target) == [("Ana", 2, 1), ("Ana", 3, 2)]


def test_someone_who_is_renamed_after_a_merge_still_gets_their_later_games(tmp_path):
    theirs = Scores(tmp_path / "theirs.db")
    record(theirs, "Player", stop_after=1)
    merging.merge(Scores(), [theirs.path])
    Scores().rename(Scores().people()[0], "Dora")
    record(theirs, "Player")
    merging.merge(Scores(), [theirs.path])
    assert rows(Scores()) == [("Dora", 3, 1)]


class Bomber:
    def act(self, view):
        return np.array([Bomberman.actions.index("bomb")])


@pytest.mark.parametrize("kind", ["set", "casual"])
def test_a_game_whose_scripted_rivals_bombed_themselves_is_refused(tmp_path, kind):
    other = Scores(tmp_path / "other.db")
    settings = Bomberman()
    recorded = None
    spec = casual_session(settings, [Seat("Eve"), *[Seat("scripted", Script(settings, "scripted"))] * 3], seed=1)
    if kind == "set":
        recorded = other.open_set(other.person("Eve"), "novice", Conditions.measured(settings, "normal"), 1)
        spec = set_session(recorded)
    play_and_save(other, spec, ["wait", Bomber(), Bomber(), Bomber()], recorded)
    assert other.recent(1)[0].ending == "won"
    (refused,) = merging.merge(Scores(), [other.path]).refused
    assert "did not play its script" in refused["reason"]
    assert Scores().count() == 0


def test_a_set_against_any_rivals_but_the_scripted_is_refused(tmp_path):
    other = Scores(tmp_path / "other.db")
    record(other, "Eve", conditions=Conditions.measured(Bomberman(), "normal"), games=1)
    with other.writing() as db:
        for table in ("games", "sets"):
            db.execute(f"UPDATE {table} SET terms = replace(terms, 'scripted', 'bot.py')")
    (refused,) = merging.merge(Scores(), [other.path]).refused
    assert "baseline's conditions" in refused["reason"]
