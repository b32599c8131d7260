import shutil
from pathlib import Path

import pytest

from ai.agents.registry import PlayerRegistry
from game.bomberman.settings import Bomberman
from game.catalog import GAMES
from game.scores.merging import merge
from game.scores.progress import everyones_stars, personal_best, stars_of
from game.scores.store import Scores
from game.session.ladder import GOALS, LEVELS, is_open, next_rung, rungs, stars_for

from fixtures import win_first_rung

RELEASE = Path(__file__).parents[2] / "data/release-0.1.0"


@pytest.mark.parametrize("kind", GAMES.values())
def test_a_ladder_leads_from_a_lesson_through_every_level_and_goes_on_from_the_highest_win(kind):
    ladder = rungs(PlayerRegistry(), kind)
    assert list(dict.fromkeys(rung.level for rung in ladder)) == ["", *LEVELS]
    assert len({rung.id for rung in ladder}) == len(ladder)
    won = stars_for(True, 0, 999)
    assert next_rung(ladder, {}) is ladder[0]
    assert next_rung(ladder, {ladder[2].id: won}) is ladder[3]
    assert [is_open(ladder, {ladder[0].id: won}, rung) for rung in ladder[:3]] == [True, True, False]
    all_but_one = {rung.id: frozenset(GOALS) for rung in ladder} | {ladder[1].id: won}
    assert next_rung(ladder, all_but_one) is ladder[1]


def test_stars_need_a_win():
    assert [len(stars_for(*game)) for game in ((False, 3, 1), (True, 0, 99), (True, 1, 99), (True, 1, 9))] == [
        0,
        1,
        2,
        3,
    ]


def test_stars_and_the_best_score_are_each_persons_own_and_outlast_renaming_and_merging(tmp_path):
    scores = Scores()
    session = win_first_rung(scores, "Zoë")
    stars = stars_of(scores, " zoë")
    assert list(stars) == [session.spec.rung]
    assert personal_best(scores, "Zoë", session.spec.conditions(0)) == session.match.score(0)
    assert (stars_of(scores, "Bo"), personal_best(scores, "Bo", session.spec.conditions(0))) == ({}, None)
    scores.rename(scores.person("Zoë"), "Cy")
    assert (stars_of(scores, "Zoë"), stars_of(scores, "Cy")) == ({}, stars)
    other = Scores(tmp_path / "other.db")
    assert merge(other, [scores.path]).added == 1
    assert list(everyones_stars(other).values()) == [stars]


def test_a_knockout_that_the_replay_does_not_bear_out_is_refused(tmp_path):
    scores = Scores()
    win_first_rung(scores, "Zoë")
    with scores.writing() as db:
        db.execute("UPDATE games SET knockouts = knockouts + 1")
    (refusal,) = merge(Scores(tmp_path / "other.db"), [scores.path]).refused
    assert "knockouts" in refusal["reason"]


def test_a_saves_folder_from_the_first_release_starts_at_the_bottom_and_keeps_its_games(saves):
    saves.mkdir()
    shutil.copy(next(RELEASE.rglob("scores.db")), saves)
    scores = Scores()
    before = scores.count()
    name = scores.people()[0].name
    assert everyones_stars(scores) == {}
    win_first_rung(scores, name)
    assert (list(stars_of(scores, name)), scores.count()) == ([rungs(PlayerRegistry(), Bomberman)[0].id], before + 1)
