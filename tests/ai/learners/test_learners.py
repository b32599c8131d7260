"""What holds for every learner."""

import numpy as np
import pytest

from ai.agents.registry import load_player
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.snake.settings import Snake

from commands import refusal

SMALL = [
    (Bomberman(), QLearning(generations=4, training_games=16, test_games=1), "games"),
    (Snake(), DQN(games=64, test_every=16, side_by_side=2, depth=2, second_depth=2, test_games=1), "games"),
    (Snake(), PPO(steps=64, tests=4, side_by_side=1, rollout=2, hidden=4, later_hidden=4, test_games=1), "steps"),
]


@pytest.mark.parametrize(("settings", "config", "axis"), SMALL)
def test_tests_start_before_any_learning_and_grow_sparser(settings, config, axis):
    training = config.make_learner(settings, 0, load_player).train(config.budget)
    assert [getattr(progress, axis) for progress in training if progress.test] == [
        0,
        2,
        4,
        6,
        8,
        12,
        16,
        24,
        32,
        48,
        64,
    ]


@pytest.mark.parametrize(("settings", "config", "axis"), SMALL)
def test_a_reward_changes_what_is_learned_and_is_recorded_in_the_bot(settings, config, axis):
    bots = []
    for variant in (config, config.but(reward=("death=300",))):
        learner = variant.make_learner(settings, 0, load_player)
        list(learner.train(variant.budget))
        bots.append(learner.bot())
    assert bots[1].spec.reward["death"] == 300
    assert not all(np.array_equal(weights, bots[0].weights[name]) for name, weights in bots[1].weights.items())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train bomberman --step-reward 5", "would do nothing"),
        ("train bomberman --learner qlearning --exploration greedy --temperature 5", "greedy does not use it"),
        ("train snake --learner dqn --curriculum fixed --expand-at 0.5", "never expands"),
        ("train snake --reward aple=2", "Did you mean 'apple'"),
        ("train snake --hide fod", "Did you mean 'food'"),
        ("train snake --reward apple", "EVENT=WEIGHT"),
        ("train snake --reward apple=lots", "must be a number"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(line, cause):
    assert cause in refusal(line)


@pytest.mark.parametrize(("settings", "config", "channel"), [(*SMALL[0][:2], "Enemy"), (*SMALL[2][:2], "near_tail")])
def test_a_hidden_channel_teaches_nothing_and_stays_hidden_from_the_bot(settings, config, channel):
    config = config.but(hide=(channel,), **({"optimiser": "adam"} if "optimiser" in config.options() else {}))
    learner = config.make_learner(settings, 0, load_player)
    before = learner.bot().weights["0.weight"]
    list(learner.train(config.budget))
    bot = learner.bot()
    changes = bot.encoding.split(np.abs(bot.weights["0.weight"] - before).sum(axis=0))
    seen = bot.encoding.split(bot.inspect(GameBatch.seeded(settings, [0]).view(np.arange(1), 0)).observation.inputs[0])
    place = [part.name for part in bot.encoding.channels].index(*bot.spec.hide)
    assert changes[0].any() and seen[0].any()
    assert not changes[place].any() and not seen[place].any()
