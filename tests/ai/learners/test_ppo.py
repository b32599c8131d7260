import math

import numpy as np
import pytest
import torch

from ai.agents.registry import load_player
from ai.learners.ppo.config import PPO
from ai.learners.ppo.loss import Experience, generalised_advantages, ppo_loss
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake


def new_learner(settings, config, seed):
    return config.make_learner(settings, seed, load_player)


def test_the_clipped_loss_matches_a_worked_example():
    """Both actions now have probability ½, so the ratios are 2, 2, 0.625 and 1."""
    old = Experience(
        logit_mask=torch.zeros(4, 2),
        actions=torch.tensor([0, 0, 1, 1]),
        probs=torch.tensor([0.25, 0.25, 0.8, 0.5]),
        advantages=torch.tensor([1.0, -1.0, -2.0, 3.0]),
        returns=torch.tensor([1.0, 0.0, 0.0, -1.0]),
    )
    logits = torch.zeros(4, 2, requires_grad=True)
    loss, entropy = ppo_loss(logits, torch.zeros(4), old, clip=0.2, entropy_coef=0.1)
    surrogate = (1.2 * 1 + 2 * -1 + 0.8 * -2 + 1 * 3) / 4
    assert entropy.item() == pytest.approx(math.log(2))
    assert loss.item() == pytest.approx(0.5 * 0.5 - surrogate - 0.1 * math.log(2))
    loss.backward()
    assert (logits.grad.abs().sum(1) > 1e-6).tolist() == [False, True, False, True]  # clipped steps teach nothing


def test_advantages_do_not_reach_into_the_next_game():
    reward, value, ended = (
        np.array([[1.0], [2.0], [3.0]]),
        np.array([[10.0], [20.0], [30.0], [40.0]]),
        np.array([[False], [True], [False]]),
    )
    assert generalised_advantages(reward, value, ended, 0.5, 0.5)[:, 0].tolist() == [
        (1 + 10 - 10) + 0.25 * -18,
        2 - 20,
        3 + 20 - 30,
    ]


def test_a_game_cut_off_by_the_time_limit_bootstraps_from_its_real_last_state():
    learner = new_learner(Bomberman(), PPO(side_by_side=4, rollout=1, hidden=8, opponent=("wait",)), 0)
    clock = learner.encoding.size - 5
    with torch.no_grad():
        for layer, source in zip(learner.network, (clock, 0, 0), strict=True):
            layer.weight.zero_()
            layer.weight[-1 if layer is learner.network[-1] else 0, source] = (
                1  # the value is the clock: 0 in a new game
            )
    learner.batch.states["turn"] = 999
    assert learner.collect_rollout().returns.tolist()[0] == pytest.approx(-1 / 200 + 0.99 * 1, abs=0.01)
    assert learner.count.games == 4


@pytest.mark.parametrize(("settings", "before", "after"), [(Bomberman(), 120, 250), (Snake(), 30, 50)])
def test_ppo_learns_both_games_in_seconds(settings, before, after):
    learner = new_learner(settings, PPO(steps=300_000, tests=1, test_games=100), 0)
    first, last = (progress.test.means()[settings.score] for progress in learner.train(300_000) if progress.test)
    assert first < before
    assert last > after


def test_a_bot_computes_what_the_torch_network_does():
    learner = new_learner(Snake(), PPO(side_by_side=8, rollout=8, test_games=1), 0)
    next(learner.train(1))
    observation = learner.encoding.observe(learner.batch.view(learner.batch.all_games, 0)).inputs
    np.testing.assert_allclose(
        learner.bot().network(observation),
        torch.column_stack(learner.network(torch.tensor(observation))).detach(),
        atol=1e-5,
    )


@pytest.mark.parametrize("mask", [True, False])
def test_ppo_trains_from_every_seat_and_takes_masked_actions_only_without_the_mask(mask):
    learner = new_learner(Bomberman(), PPO(side_by_side=64, rollout=1, mask=mask), 0)
    assert set(learner.seats) == {0, 1, 2, 3}
    open_to_it = learner.encoding.observe(learner.batch.view(learner.batch.all_games, learner.seats)).action_mask
    action = learner.collect_rollout().actions.numpy()
    assert open_to_it[np.arange(64), action].all() == mask


def test_self_play_keeps_a_pool_from_the_newest_self_to_old_ones():
    learner = new_learner(
        Bomberman(), PPO(side_by_side=2, rollout=1, hidden=4, pool=3, opponent=("self",), tests=1, test_games=1), 0
    )
    list(learner.train(2 * 20 * 7))
    assert [bot.spec.steps // 40 for bot in learner.opponents.selves] == [7, 6, 4]


def test_ppo_expands_the_board_under_iee():
    learner = new_learner(Snake("8x7"), PPO(steps=200_000, curriculum="iee", tests=10), 0)
    assert list(dict.fromkeys(progress.board.board() for progress in learner.train(200_000)))[-2:] == ["7x6", "8x7"]


@pytest.mark.parametrize("settings", [Bomberman(), Snake()])
def test_ppo_trains_on_the_papers_encoding_and_its_bot_says_so(settings):
    learner = new_learner(settings, PPO(encoding="paper", mask=False, side_by_side=8, test_games=1), 0)
    before = learner.bot().weights["0.weight"]
    list(learner.train(1))
    bot = learner.bot()
    assert (bot.encoding.name, bot.aids, before.shape[1]) == ("paper", (), settings.encoding("paper").size)
    assert (bot.weights["0.weight"] != before).any()
