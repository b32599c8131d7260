"""Scripts stand in for all the people."""

import numpy as np
import pytest

from ai.agents.bot import load_bot
from ai.agents.registry import load_player
from ai.experiments.sweeps.varying import make_arms
from ai.learners.imitation.config import Imitation
from ai.learners.imitation.mirrors import mirrors
from ai.learners.ppo.config import PPO
from ai.training import launcher
from ai.training.metrics import read_metrics
from ai.training.plan import Plan
from ai.training.run_folder import all_runs, find_run
from game.bomberman.settings import Bomberman
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.session.rerunning import ReplayCursor
from game.snake.settings import Snake

from boards import played
from commands import refusal, report
from fixtures import record
from runs import outcome, train_until

USUAL = Conditions.measured(Snake(), "normal")


def test_it_learns_to_play_from_a_scripts_games_and_ppo_goes_on_from_it():
    record(Scores(), "Script", "scripted", conditions=USUAL, games=5)
    record(Scores(), "Another script", "random", conditions=USUAL, games=5)
    report("train snake --learner imitation --people script --name copy --tests 1 --test-games 30")
    run = find_run("copy")
    columns = read_metrics(run.metrics)
    assert columns["score"][0] < 2 < 18 < columns["score"][-1]
    assert columns["agreement"][-1] > columns["commonest_move"][-1] + 0.15
    lengths = [len(Scores().replay(game.id).actions) for game in Scores().finished()[:5]]
    assert columns["moves_held_out"][-1] in lengths
    assert columns["moves_held_out"][-1] + columns["moves_studied"][-1] == sum(lengths)
    taught = load_bot(run.newest)
    assert taught.aids == ()
    heir = PPO.for_game(Snake(), {"start_from": "copy"}).make_learner(Snake(), 0, load_player).bot()
    assert all(np.array_equal(weights, heir.weights[name]) for name, weights in taught.weights.items())


def test_a_run_resumes_exactly_after_its_person_is_removed():
    record(Scores(), "Script", "scripted", conditions=USUAL, games=3)
    plan = Plan.of(Snake(), Imitation(people=("Script",), steps=2048, hidden=8, tests=2, test_games=1))
    whole = launcher.new_run(plan)
    broken = launcher.new_run(plan)
    launcher.train(whole)
    assert train_until(broken, 3).state == "stopped"
    Scores().remove(Scores().person("Script"))
    launcher.train(broken)
    assert outcome(broken) == outcome(whole)


def test_with_too_few_games_it_says_how_many_more_to_play():
    assert "at least 3 more games" in refusal("train snake --learner imitation")
    record(Scores(), "Script", "scripted", conditions=USUAL, games=2)
    assert "about 1 more game:" in refusal("train snake --learner imitation --people Script")
    assert "such as Snake" in refusal("train bomberman --learner imitation --people Script")
    assert "Did you mean 'Script'" in refusal("train snake --learner imitation --people Scrip")
    assert not all_runs()


@pytest.mark.parametrize("settings", [Snake(), Snake(rules="duel")])
def test_a_snakes_mirror_image_is_what_it_sees_on_the_mirrored_board(settings):
    match = ReplayCursor(played(settings, 3).replay()).seek(30)
    encoding = settings.encoding("board")
    before = encoding.observe(match.view(0))
    state = match.batch.states[0]
    width = state["width"]
    for grid in ("tile", "laid", "owner"):
        state[grid][:, :width] = state[grid][:, :width][:, ::-1].copy()
    state["x"] = width - 1 - state["x"]
    swapped = np.array([0, 2, 1, 3])
    state["heading"] = swapped[state["heading"]]
    after = encoding.observe(match.view(0))
    _, mirror = mirrors(settings, encoding)
    assert not np.allclose(before.inputs, after.inputs)
    assert np.allclose(mirror.image(before.inputs), after.inputs)
    assert np.array_equal(swapped[before.action_map[0]], after.action_map[0, mirror.outputs])


@pytest.mark.parametrize("rules", ["thesis", "arcade"])
def test_a_bombers_mirror_images_are_what_it_would_see_from_the_other_corners(rules):
    settings = Bomberman(rules=rules)
    match = ReplayCursor(played(settings, 3).replay()).seek(12)
    encoding = settings.encoding("board")
    before = encoding.observe(match.view(0))
    tied = [encoding.starts[-2] + encoding.channels[-1].columns.index(name) for name in ("crate x", "crate y")]
    own_corner = int(match.batch.states["corner"][0, 0])
    for mirror, flips in zip(mirrors(settings, encoding), (0, 2, 1, 3), strict=True):
        match.batch.states["corner"][0, 0] = own_corner ^ flips
        after = encoding.observe(match.view(0))
        assert np.allclose(np.delete(mirror.image(before.inputs) - after.inputs, tied), 0, atol=1e-6)
        assert np.array_equal(before.action_map[0], after.action_map[0, mirror.outputs])


def test_a_sweep_does_not_reuse_runs_from_before_more_games_were_played():
    def arms():
        return make_arms(Snake, {"learner": "imitation"}, {"sparsity": [0, 1]})

    record(Scores(), "Script", "scripted", conditions=USUAL)
    before = arms()
    assert arms() == before
    record(Scores(), "Another script", "dodger", conditions=USUAL)
    assert arms() != before
