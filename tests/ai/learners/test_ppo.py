import math

import numpy as np
import pytest
import torch

from ai.agents.registry import load_player
from ai.learners.optimisers import orthogonalise
from ai.learners.ppo.config import PPO
from ai.learners.ppo.input_buffers import SparseInputs
from ai.learners.ppo.loss import Experience, generalised_advantages, ppo_loss
from ai.learners.ppo.network import ActorCritic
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
    learner = new_learner(Bomberman(), PPO(encoding="rich", side_by_side=4, rollout=1, hidden=8, opponent=("wait",)), 0)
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


@pytest.mark.parametrize(
    ("settings", "encoding", "before", "after"),
    [(Bomberman(), "board", -200, -100), (Snake(), "board", 3, 20), (Snake(), "rich", 30, 50)],
)
def test_ppo_learns_both_games_in_seconds(settings, encoding, before, after):
    config = PPO.for_game(settings, {"encoding": encoding, "steps": 600_000, "tests": 1})
    first, *_, last = (progress.test for progress in new_learner(settings, config, 0).train(600_000) if progress.test)
    assert first.means()[settings.score] < before
    assert last.means()[settings.score] > after


def test_the_sparse_first_layer_gives_a_dense_ones_outputs_and_gradients():
    inputs = np.random.default_rng(0).normal(size=(40, 150)).astype(np.float32)
    inputs[np.abs(inputs) < 1.5] = inputs[7] = 0
    stored = SparseInputs(*inputs.shape)
    stored.store(0, inputs[:25])
    stored.store(25, inputs[25:])
    rows = torch.tensor([30, 7, 0, 39, 30])
    network = ActorCritic([150, 16, 8, 4], sparse=True)
    results = []
    for minibatch in (stored.select(rows), torch.tensor(inputs)[rows]):
        network.zero_grad()
        outputs = torch.column_stack(network(minibatch))
        outputs.sum().backward()
        results.append([outputs, *(parameter.grad for parameter in network.parameters())])
    torch.testing.assert_close(*results)


def test_muon_evens_out_a_gradients_singular_values_and_keeps_its_directions():
    left, _, right = torch.linalg.svd(torch.randn(8, 30, generator=torch.Generator().manual_seed(0)), False)
    gradient = left * torch.logspace(0, -1.5, 8) @ right
    for result in (orthogonalise(gradient), orthogonalise(gradient.T).T, orthogonalise(gradient.T.contiguous().T)):
        in_its_basis = left.T @ result @ right.T
        torch.testing.assert_close(in_its_basis, torch.diag(in_its_basis.diag()), atol=1e-3, rtol=0)
        assert 0.6 < in_its_basis.diag().min() < in_its_basis.diag().max() < 1.25


def test_the_default_is_unaided_and_rich_brings_the_aids_and_its_own_settings():
    for settings in (Bomberman(), Bomberman("arcade"), Snake()):
        assert PPO.for_game(settings).aids(settings) == ()
        aided = PPO.for_game(settings, {"encoding": "Rich"})
        assert (aided.aids(settings), aided.optimiser, aided.reward) == (("look-ahead", "mask"), "adam", ())
    assert PPO.for_game(Snake(), {"mask": True}).aids(Snake()) == ("mask",)


def test_a_reward_that_is_given_joins_the_rule_sets_own_shaping():
    arcade = Bomberman("arcade")
    usual = PPO.for_game(arcade).reward_weights(arcade)
    changed = PPO.for_game(arcade, {"reward": ["Crate=0", "kill=7"]}).reward_weights(arcade)
    assert usual["crate"] > 0
    assert changed == usual | {"crate": 0, "kill": 7}


def test_the_cost_of_dying_is_phased_in():
    learner = new_learner(Bomberman(), PPO(steps=1000, death_ramp=0.5, side_by_side=1), 0)
    costs = []
    for learner.count.steps in (0, 250, 500):
        learner.batch.set_reward(learner.reward_weights())
        costs.append(learner.batch.states["reward_weights"][0, Bomberman.events.index("death")])
    assert costs == [0, -150, -300]


def test_a_bot_computes_what_the_torch_network_does():
    learner = new_learner(Snake(), PPO(side_by_side=8, rollout=8, test_games=1), 0)
    list(learner.train(1))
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
    open_to_it = (
        Bomberman().encoding("rich").observe(learner.batch.view(learner.batch.all_games, learner.seats)).action_mask
    )
    action = learner.collect_rollout().actions.numpy()
    assert open_to_it[np.arange(64), action].all() == mask


def test_self_play_keeps_a_pool_from_the_newest_self_to_old_ones():
    learner = new_learner(
        Bomberman(), PPO(side_by_side=2, rollout=1, hidden=4, pool=3, opponent=("self",), tests=1, test_games=1), 0
    )
    list(learner.train(2 * 20 * 7))
    assert [bot.spec.steps // 40 for bot in learner.opponents.selves] == [7, 6, 4]


def test_ppo_expands_the_board_under_iee():
    config = PPO.for_game(Snake("8x7"), {"steps": 500_000, "curriculum": "iee", "tests": 20})
    boards = (progress.board.board() for progress in new_learner(Snake("8x7"), config, 0).train(config.steps))
    assert list(dict.fromkeys(boards)) == ["6x5", "7x6", "8x7"]


@pytest.mark.parametrize("settings", [Bomberman(), Snake()])
def test_ppo_trains_on_the_papers_encoding_and_its_bot_says_so(settings):
    learner = new_learner(settings, PPO(encoding="paper", mask=False, side_by_side=8, test_games=1), 0)
    before = learner.bot().weights["0.weight"]
    list(learner.train(1))
    bot = learner.bot()
    assert (bot.encoding.name, bot.aids, before.shape[1]) == ("paper", (), settings.encoding("paper").size)
    assert (bot.weights["0.weight"] != before).any()


@pytest.mark.parametrize(("reaction", "sees_them"), [(0, True), (3, False)])
def test_a_learner_with_a_reaction_time_trains_without_seeing_its_rivals_newest_bombs(reaction, sees_them):
    config = PPO(encoding="paper", reaction=reaction, side_by_side=8, rollout=3, opponent=("random",))
    learner = new_learner(Bomberman("arcade"), config, 0)
    learner.collect_rollout()
    danger = learner.inputs.matrix.float().unflatten(1, (4, -1))[:, 3]
    assert ((danger > 0).any(), learner.bot().spec.reaction) == (sees_them, reaction)
