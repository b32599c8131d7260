import math

import numpy as np
import pytest
import torch

from ai.agents.sampling import action_probabilities
from ai.learners.qlearning import learner as qlearning
from ai.learners.qlearning.config import QLearning
from ai.learners.qlearning.exploration import EXPLORATIONS, Generation
from ai.learners.qlearning.perceptron import weights_of
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.rng import game_seeds

THESIS = Bomberman()


@pytest.mark.parametrize(("exploration", "outputs"), [("epsilon-greedy", 6), ("td-error", 12)])
def test_a_whole_games_updates_equal_torch_autograds(exploration, outputs):
    learner = qlearning.Learner(THESIS, QLearning(exploration=exploration, epsilon=0.05, td_epsilon=0.05), seed=1)
    learner.learn(game_seeds("train", 0, 20_000))  # so that a game is long enough to mean something
    for seed in range(200):
        before, record = learner.bot().weights, np.zeros((1000, 4), np.int8)
        learner.learn(np.array([seed]), record)
        if (turns := learner.batch.states["turn"][0]) >= 40:
            break
    assert turns >= 40

    weights = {name: torch.tensor(array, dtype=torch.float64, requires_grad=True) for name, array in before.items()}
    optimiser, batch = torch.optim.SGD(weights.values(), 0.0001), GameBatch.seeded(THESIS, [seed])

    def network():
        x = torch.tensor(THESIS.encoding("paper").observe(batch.view(batch.all_games, 0)).inputs[0]).double()
        return weights["1.weight"] @ torch.sigmoid(weights["0.weight"] @ x + weights["0.bias"]) + weights["1.bias"]

    for actions in record[:turns]:
        out = network()
        batch.actions[0] = actions
        batch.step(batch.all_games)
        future = 0 if batch.endings[0, 0] else network()[:6].max().item()
        delta = float(batch.rewards[0, 0]) + 0.95 * future - out[actions[0]]
        range_error = delta.abs().item() - out[6 + actions[0]] if outputs == 12 else 0
        optimiser.zero_grad()
        (delta**2 / 2 + range_error**2 / 2).backward()
        optimiser.step()

    assert len(before["1.bias"]) == outputs
    for name, ours in weights_of(learner.net).items():
        theirs = weights[name].detach().numpy()
        assert np.abs(theirs - before[name]).max() > 1e-3
        np.testing.assert_allclose(ours, theirs, rtol=2e-6, atol=2e-6)


def at(exploration, generation, errors=(), **changes):
    return EXPLORATIONS[exploration].schedule(QLearning(**changes), Generation(generation, 100, errors))


def test_each_methods_epsilon_and_temperature_follow_the_thesis():
    assert [at(name, 50) for name in ("random-walk", "greedy", "epsilon-greedy", "td-error")] == [
        (e, math.inf) for e in (1, 0, 0.3, 0.2)
    ]
    assert [at("diminishing", generation)[0] for generation in (0, 50, 99)] == [0.3, 0.15, 0.05]
    assert [at("max-boltzmann", generation) for generation in (0, 99)] == [(0.3, 200), (0.3, 1)]
    assert [at("error-driven", 5, errors)[0] for errors in ([], [80], [80, 100], [100, 99])] == pytest.approx(
        [0.3, 0.3, 0.2, 0.05]
    )
    assert at("error-driven", 5, [80, 100], printed_ratio=True)[0] == 0.8
    assert at("error-boltzmann", 0, [100, 50]) == (0.5, 200)


def test_a_run_that_is_trained_further_keeps_its_last_temperature():
    learner = qlearning.Learner(THESIS, QLearning(generations=2, training_games=1, test_games=1), 0)
    assert [progress.metrics["temperature"] for progress in learner.train(4)][-3:] == [1, 1, 1]


def test_the_chance_of_each_action_follows_each_methods_rule():
    q = np.array([[0, 10, 0, 0, 0, 5]], np.float32)
    np.testing.assert_allclose(action_probabilities(q, 6, 0.3, math.inf), [[0.05, 0.75, 0.05, 0.05, 0.05, 0.05]])
    soft = np.exp(q / 10) / np.exp(q / 10).sum()
    np.testing.assert_allclose(action_probabilities(q, 6, 0.3, 10.0), 0.3 * soft + 0.7 * (q == 10), rtol=1e-5)
    with_ranges = np.array([[0, 10, 0, 0, 0, 5, -400, 0, 0, 0, 0, 36]], np.float32)
    assert action_probabilities(with_ranges, 6, 0.0, math.inf).argmax() == 5


def test_it_learns_to_win():
    config = QLearning(exploration="epsilon-greedy", generations=30, test_games=200)
    tests = [progress.test.means() for progress in qlearning.Learner(THESIS, config, 1).train(30) if progress.test]
    assert len(tests) == 30 + 7  # and those within the first two generations
    assert tests[0]["points"] < -250 < -100 < max(test["points"] for test in tests[-10:])
    assert tests[0]["win_rate"] < 0.3 < 0.6 < max(test["win_rate"] for test in tests[-10:])
