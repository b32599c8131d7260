import itertools

import numpy as np
import pytest

from ai.agents.registry import load_player
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.view import PLAYING
from game.session.session import RACE_STEPS
from game.snake.settings import Snake
from game.storage.folders import ASSETS

from commands import refusal, report

LEVELS = ("easy", "medium", "hard", "champion")
RACE = Snake("24x16", "dense")
DUEL = RACE.but(rules="duel")


def win_rate(player, opponent, settings=DUEL, games=60):
    results = evaluate(settings, load_player(player, settings), [load_player(opponent, settings)], np.arange(games))
    return results.means()["win_rate"]


def race(level):
    """The share of races that it finishes, and its mean score."""
    batch = GameBatch.seeded(RACE, range(120))
    bot = load_player(level, RACE)
    for _ in range(RACE_STEPS):
        batch.ask(bot, True)
        batch.step(batch.all_games)
    return np.mean(batch.endings == PLAYING), batch.scores.mean()


@pytest.mark.parametrize(("lower", "higher"), list(itertools.pairwise(("dodger", *LEVELS))))
def test_each_duel_level_beats_the_one_below(lower, higher):
    assert win_rate(higher, lower) > 0.55


@pytest.mark.parametrize("settings", [DUEL, DUEL.but(size="20x14")])
def test_the_duels_champion_beats_the_script_also_on_a_size_that_it_never_trained_on(settings):
    assert win_rate("champion", "scripted", settings) > 0.65


def test_the_duels_champion_wins_more_than_its_share_of_four():
    assert win_rate("champion", "scripted", DUEL.but(seats=4), games=30) > 0.35


@pytest.mark.parametrize("level", LEVELS)
def test_every_duel_level_needs_time_to_react(level):
    assert load_player(level, DUEL).spec.reaction >= 1


def test_the_weaker_racers_finish_but_score_less():
    finished, scores = zip(*map(race, LEVELS), strict=True)
    assert finished[0] >= 0.85
    assert min(finished) >= 0.75
    assert list(scores) == sorted(scores)
    assert scores[0] < scores[-1] / 2


def test_the_easiest_solo_bot_gets_tangled_once_it_is_long_and_not_before():
    lengths = evaluate(Snake(), load_player("easy", Snake()), [], np.arange(100)).measures["length"]
    assert 20 < np.percentile(lengths, 15) < np.median(lengths) < 45


def test_a_bot_plays_only_the_rules_that_it_was_trained_for():
    assert "trained for Snake" in refusal("eval snake --rules duel --player", ASSETS / "bots/snake/racer.safetensors")
    assert "solo Snake only" in refusal("train snake --rules duel --learner dqn")


def test_ppo_learns_a_duel_against_itself_on_an_expanding_board():
    flags = (
        "--opponent self dodger --curriculum iee --expand-at 0 --steps 4096 --side-by-side 32 --test-games 4 --tests 2"
    )
    report(f"train snake --rules duel --size 14x10 {flags} --name duellist")
    assert str(load_player("duellist", DUEL).spec.board.size) == "14x10"
    assert {"win_rate", "score", "steps"} <= report("eval snake --rules duel --player duellist --games 4").keys()
