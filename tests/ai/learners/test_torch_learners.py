import subprocess
import sys

import numpy as np
import pytest
import torch

from ai.agents.registry import load_player
from ai.learners import curriculum, torch_setup
from ai.learners.dqn import learner as dqn
from ai.learners.dqn.config import DQN
from ai.learners.ppo import learner as ppo
from ai.learners.ppo.config import PPO
from game.bomberman.settings import Bomberman
from game.core.evaluation import Results
from game.snake.settings import Snake
from game.storage.folders import ROOT


def test_the_default_network_is_the_papers():
    shapes = [
        tuple(weights.shape)
        for name, weights in dqn.Learner(Snake(), DQN(), 0).bot().weights.items()
        if "weight" in name
    ]
    assert shapes == [(30, 1, 3, 3), (30, 30, 3, 3), (60, 30, 3, 3), (60, 60, 3, 3), (128, 360), (4, 128)]


def test_dqn_learns_the_value_of_a_step_that_ends_the_game_and_of_one_that_leads_to_it():
    learner = dqn.Learner(Snake(), DQN(dropout=0, depth=8, second_depth=8, learning_rate=0.003), 0)
    batch = np.zeros(5, learner.memory.kind)
    batch["state"][:4], batch["action"][:4], batch["reward"][:4], batch["over"][:4] = 6, range(4), [-5, 2, -5, -5], True
    batch["next"], batch["reward"][4] = 6, 1
    for _ in range(400):
        learner.learn_batch(batch)
    values, _ = learner.bot().forward(batch["state"][3:] / np.float32(6))
    assert [*values[0], values[1, 0]] == pytest.approx([-5, 2, -5, -5, 1 + 0.95 * 2], abs=0.2)


def test_dqn_trains_and_forgets_on_the_papers_schedule():
    learner = dqn.Learner(Snake(), DQN(memory_games=50, depth=4, second_depth=4, test_games=2), 0)
    training = learner.train(50)
    first = next(training)
    assert (first.games, learner.count.batches, len(learner.memory)) == (25, 50, first.steps)
    assert first.metrics["epsilon"] == pytest.approx(0.9995**50)
    next(training)
    assert len(learner.memory) == 0


def test_the_board_expands_by_a_tile_each_way_and_epsilon_rises():
    config = DQN(expand_at=0, test_every=1, test_games=1, epsilon=0.1, epsilon_decay=1, depth=4, second_depth=4)
    steps = list(dqn.Learner(Snake(), config, 0).train(7))
    assert [step.board.board() for step in steps] == ["7x6", "8x7", "9x8", "10x8", "11x8", "12x8", "12x8"]
    assert [step.metrics["epsilon"] for step in steps[-2:]] == pytest.approx([1, 1])
    assert steps[0].metrics["epsilon"] == pytest.approx(0.25)


@pytest.mark.parametrize(("length", "expands"), [(8.0, True), (7.9, False)])
def test_a_board_is_mastered_at_three_quarters_rounded_down(length, expands):
    test = Results(Snake(), {"length": np.array([length]), "fill": np.array([length / 11])}, np.ones(1))
    assert curriculum.mastered(test, 0.75) == expands


def test_advantages_do_not_reach_into_the_next_game():
    reward, value, ended = (
        np.array([[1.0], [2.0], [3.0]]),
        np.array([[10.0], [20.0], [30.0], [40.0]]),
        np.array([[False], [True], [False]]),
    )
    assert ppo.advantages(reward, value, ended, 0.5, 0.5)[:, 0].tolist() == [
        (1 + 10 - 10) + 0.25 * -18,
        2 - 20,
        3 + 20 - 30,
    ]


def test_a_game_cut_off_by_the_time_limit_bootstraps_from_its_real_last_state():
    learner = ppo.Learner(Bomberman(), PPO(side_by_side=4, rollout=1, hidden=8, opponent=("wait",)), 0)
    clock = learner.encoding.size - 5
    with torch.no_grad():
        for layer, source in zip(learner.network, (clock, 0, 0), strict=True):
            layer.weight.zero_()
            layer.weight[-1 if layer is learner.network[-1] else 0, source] = (
                1  # the value is the clock: 0 in a new game
            )
    learner.batch.states["turn"] = 999
    with torch_setup.half_precision("cpu"):
        *_, target = learner.roll_out()
    assert target[0] == pytest.approx(-1 / 200 + 0.99 * 1, abs=0.01)
    assert learner.count.games == 4


@pytest.mark.parametrize(("settings", "before", "after"), [(Bomberman(), 120, 250), (Snake(), 30, 50)])
def test_ppo_learns_both_games_in_seconds(settings, before, after):
    learner = ppo.Learner(settings, PPO(steps=300_000, tests=1, test_games=100), 0)
    first, last = (progress.test.means()[settings.score] for progress in learner.train(300_000) if progress.test)
    assert first < before
    assert last > after


def test_a_bot_computes_what_the_torch_network_does():
    learner = ppo.Learner(Snake(), PPO(side_by_side=8, rollout=8, test_games=1), 0)
    next(learner.train(1))
    observation = learner.encoding.observe(learner.batch.view(learner.batch.all_games, 0)).inputs
    np.testing.assert_allclose(
        learner.bot().network(observation), learner.network(torch.tensor(observation)).detach(), atol=1e-5
    )


@pytest.mark.parametrize("mask", [True, False])
def test_ppo_trains_from_every_seat_and_takes_masked_actions_only_without_the_mask(mask):
    learner = ppo.Learner(Bomberman(), PPO(side_by_side=64, rollout=1, mask=mask), 0)
    assert set(learner.seats) == {0, 1, 2, 3}
    open_to_it = learner.encoding.observe(learner.batch.view(learner.batch.all_games, learner.seats)).action_mask
    with torch_setup.half_precision("cpu"):
        action = learner.roll_out()[1][0]
    assert open_to_it[np.arange(64), action].all() == mask


def test_self_play_keeps_a_pool_from_the_newest_self_to_old_ones():
    learner = ppo.Learner(
        Bomberman(), PPO(side_by_side=2, rollout=1, hidden=4, pool=3, opponent=("self",), tests=1, test_games=1), 0
    )
    list(learner.train(2 * 20 * 7))
    assert [bot.spec.steps // 40 for bot in learner.rivals.selves] == [7, 6, 4]


def test_ppo_expands_the_board_under_iee():
    learner = ppo.Learner(Snake("8x7"), PPO(steps=200_000, curriculum="iee", tests=10), 0)
    assert list(dict.fromkeys(progress.board.board() for progress in learner.train(200_000)))[-2:] == ["7x6", "8x7"]


def test_auto_takes_the_device_that_rehearses_faster(monkeypatch):
    monkeypatch.setattr(torch_setup, "devices", lambda: ["cpu", "cuda"])
    clock = [0]
    monkeypatch.setattr(torch_setup.time, "perf_counter", lambda: clock[0])
    for costs, faster in (({"cpu": 1, "cuda": 3}, "cpu"), ({"cpu": 3, "cuda": 1}, "cuda")):
        assert (
            torch_setup.choose_device("auto", lambda name, costs=costs: lambda: clock.append(clock.pop() + costs[name]))
            == faster
        )


@pytest.mark.parametrize("config", [DQN(depth=4, second_depth=4), PPO(side_by_side=8, batch=64, test_games=1)])
def test_timing_the_devices_leaves_no_trace_in_the_run(monkeypatch, config):
    def first_weights():
        learner = config.make_learner(Snake(), 0, load_player)
        next(learner.train(100))
        return learner.bot().weights

    untimed = first_weights()
    monkeypatch.setattr(torch_setup, "devices", lambda: ["cpu", "cpu"])
    np.testing.assert_equal(first_weights(), untimed)


def test_torch_keeps_to_one_core_whatever_it_was_offered():
    code = "import torch; torch.set_num_threads(4); import ai.learners.ppo.learner; print(torch.get_num_threads())"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout == "1\n"
