import numpy as np
import pytest

from ai.learners import curriculum
from ai.learners.dqn import learner as dqn
from ai.learners.dqn.config import DQN
from game.core.evaluation import Results
from game.snake.settings import Snake


def test_the_default_network_is_the_papers():
    shapes = [
        tuple(weights.shape)
        for name, weights in dqn.Learner(Snake(), DQN(), 0).bot().weights.items()
        if "weight" in name
    ]
    assert shapes == [(30, 1, 3, 3), (30, 30, 3, 3), (60, 30, 3, 3), (60, 60, 3, 3), (128, 360), (4, 128)]


def test_dqn_learns_the_value_of_a_step_that_ends_the_game_and_of_one_that_leads_to_it():
    learner = dqn.Learner(Snake(), DQN(dropout=0, depth=8, second_depth=8, learning_rate=0.003), 0)
    batch = np.zeros(5, learner.memory.dtype)
    batch["state"][:4], batch["action"][:4], batch["reward"][:4], batch["done"][:4] = 6, range(4), [-5, 2, -5, -5], True
    batch["next_state"], batch["reward"][4] = 6, 1
    for _ in range(400):
        learner.learn_batch(batch)
    values, _ = learner.bot().forward(batch["state"][3:] / np.float32(6))
    assert [*values[0], values[1, 0]] == pytest.approx([-5, 2, -5, -5, 1 + 0.95 * 2], abs=0.2)


def test_dqn_trains_and_forgets_on_the_papers_schedule():
    learner = dqn.Learner(Snake(), DQN(memory_games=50, depth=4, second_depth=4, test_games=2), 0)
    training = learner.train(50)
    next(training)  # the test before any learning
    first = next(training)
    assert (first.games, learner.count.batches, len(learner.memory)) == (25, 50, first.steps)
    assert first.metrics["epsilon"] == pytest.approx(0.9995**50)
    next(training)
    assert len(learner.memory) == 0


def test_the_board_expands_by_a_tile_each_way_and_epsilon_rises():
    config = DQN(expand_at=0, test_every=1, test_games=1, epsilon=0.1, epsilon_decay=1, depth=4, second_depth=4)
    _, *steps = dqn.Learner(Snake(), config, 0).train(7)
    assert [step.board.board() for step in steps] == ["7x6", "8x7", "9x8", "10x8", "11x8", "12x8", "12x8"]
    assert [step.metrics["epsilon"] for step in steps[-2:]] == pytest.approx([1, 1])
    assert steps[0].metrics["epsilon"] == pytest.approx(0.25)


@pytest.mark.parametrize(("length", "expands"), [(8.0, True), (7.9, False)])
def test_a_board_is_mastered_at_three_quarters_rounded_down(length, expands):
    test = Results(Snake(), {"length": np.array([length]), "fill": np.array([length / 11])}, np.ones(1))
    assert curriculum.mastered(test, 0.75) == expands
