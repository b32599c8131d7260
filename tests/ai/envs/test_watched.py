import copy

import gymnasium
import numpy as np
import pytest

from ai.envs import Watched, bomberman_parallel_env
from ai.envs.watching import live_run
from ai.training.metrics import read_metrics
from ai.training.run_folder import all_runs, find_run
from game.options.errors import UserError
from game.session.replay import load_replay
from game.session.rerunning import rerun

from commands import TINY_PPO, refusal, report

BOMBERMAN = "FuseFang/Bomberman-v0"
SNAKE = "FuseFang/Snake-v0"


@pytest.fixture(autouse=True)
def always_due(monkeypatch):
    monkeypatch.setattr(live_run, "WRITE_EVERY", 0)
    monkeypatch.setattr(live_run, "WRITING_SHARE", float("inf"))
    monkeypatch.setattr("os.fsync", lambda file: None)


def play(environment, episodes):
    """Each episode's score and length."""
    played = []
    environment.reset(seed=0)
    environment.action_space.seed(0)
    turns = 0
    while len(played) < episodes:
        *_, terminated, truncated, info = environment.step(environment.action_space.sample())
        turns += 1
        if terminated or truncated:
            played.append((info["score"], turns))
            turns = 0
            environment.reset()
    return played


def mean_of(run, column):
    metrics = read_metrics(run.metrics)
    return np.average(metrics[column], weights=np.diff(metrics["games"], prepend=0))


def replayed(run):
    matches = [rerun(load_replay(path)) for path in sorted((run.folder / "games").iterdir())]
    return [(match.score(0), match.turn) for match in matches]


@pytest.mark.parametrize("limit", [None, 4])
def test_the_run_holds_exactly_the_episodes_that_were_played(limit):
    environment = Watched(gymnasium.make(BOMBERMAN, max_episode_steps=limit, reward={"death": 0}), "mine")
    played = play(environment, 45)
    run = find_run("mine")
    assert run.status().state == "training"
    environment.close()
    scores, turns = zip(*played, strict=True)
    status = run.status()
    assert (status.state, status.games, status.steps) == ("finished", 45, sum(turns))
    assert read_metrics(run.metrics)["games"].tolist() == [20, 40, 45]
    assert mean_of(run, "points") == pytest.approx(np.mean(scores), abs=0.01)
    assert replayed(run) == played


def test_watching_changes_no_game():
    with Watched(gymnasium.make(BOMBERMAN), "mine") as environment:
        assert play(environment, 5) == play(gymnasium.make(BOMBERMAN), 5)


def test_early_and_recent_games_stay(monkeypatch):
    monkeypatch.setattr(live_run, "KEPT_GAMES", 6)
    with Watched(gymnasium.make(BOMBERMAN), "mine") as environment:
        played = play(environment, 30)
    kept = replayed(find_run("mine"))
    assert (len(kept), kept[0], kept[-1]) == (6, played[0], played[-1])


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_gymnasium_vector_makes_one_run(mode):
    environments = Watched(gymnasium.make_vec(BOMBERMAN, 4, vectorization_mode=mode), "mine", steps=10**6)
    environments.reset(seed=0)
    scores = []
    for actions in np.random.default_rng(0).integers(6, size=(60, 4)):
        *_, terminated, _, infos = environments.step(actions)
        scores += infos["score"][terminated].tolist()
    environments.close()
    (run,) = all_runs()
    assert (run.status().state, run.status().games) == ("stopped", len(scores))
    assert mean_of(run, "points") == pytest.approx(np.mean(scores), abs=0.01)
    assert {score for score, _ in replayed(run)} <= set(scores)


@pytest.mark.parametrize("where", ["round each copy", "round them all"])
def test_stable_baselines_learns_through_it_into_one_run(where, monkeypatch):
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    monkeypatch.setattr(live_run, "WRITE_EVERY", 0.05)
    if where == "round each copy":
        environments = make_vec_env(SNAKE, 4, wrapper_class=Watched, wrapper_kwargs={"name": "sb3"})
    else:
        environments = Watched(make_vec_env(SNAKE, 4), "sb3")
    PPO("MlpPolicy", environments, n_steps=32, n_epochs=1, device="cpu").learn(256)
    episodes = sum(map(len, environments.env_method("get_episode_lengths")))
    environments.close()
    (run,) = all_runs()
    assert (run.status().state, run.status().steps, run.status().games) == ("finished", 256, episodes)


def test_it_has_our_columns_and_says_its_aids_and_where_its_curves_come_from():
    with Watched(gymnasium.make(SNAKE, encoding="rich"), "mine") as environment:
        play(environment, 3)
        environment.unwrapped.action_masks()
    (listed,) = report("runs")["runs"]
    assert listed["aids"] == ["look-ahead", "mask"]
    assert "training episodes" in listed["about"]
    assert find_run("mine").plan().config.encoding == "rich"
    assert "only that learner" in refusal("resume mine")
    report(f"train snake {TINY_PPO} --name ours")
    assert {"score", "width", "end: wall"} < set(read_metrics(find_run("mine").metrics))
    assert set(read_metrics(find_run("mine").metrics)) < set(read_metrics(find_run("ours").metrics))


def test_a_script_that_is_run_again_keeps_the_earlier_run():
    for episodes in (1, 2):
        with Watched(gymnasium.make(SNAKE), "mine") as environment:
            play(environment, episodes)
    assert {run.name: run.status().games for run in all_runs()} == {"mine": 1, "mine-1": 2}


def test_what_a_copy_plays_is_not_in_the_run():
    with Watched(gymnasium.make(SNAKE), "mine") as environment:
        play(environment, 1)
        with copy.deepcopy(environment) as twin:
            play(twin, 5)
        assert find_run("mine").status().state == "training"
    assert find_run("mine").status().games == 1


def test_stopping_or_losing_the_run_leaves_the_learner_going():
    with Watched(gymnasium.make(SNAKE), "stopped") as environment:
        find_run("stopped").ask("stop")
        play(environment, 5)
        assert find_run("stopped").status().state == "stopped"
    with Watched(gymnasium.make(SNAKE), "lost") as environment:
        (find_run("lost").folder / "config.json").unlink()
        with pytest.warns(UserWarning, match="no longer recorded"):
            play(environment, 5)


def test_what_cannot_make_one_run_is_refused():
    for stranger in (
        gymnasium.make("CartPole-v1"),
        gymnasium.make_vec("CartPole-v1", 2, "sync"),
        bomberman_parallel_env(),
    ):
        with pytest.raises(UserError, match="takes a FuseFang environment"):
            Watched(stranger, "mine")
    with Watched(gymnasium.make(SNAKE), "mine"), pytest.raises(UserError, match="differ in their settings"):
        Watched(gymnasium.make(SNAKE, size="6x5"), "mine")
