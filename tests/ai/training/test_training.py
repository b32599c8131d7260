import os
import random
import shutil
import signal
import time

import numpy as np
import pytest

from ai.agents.bot import load_bot
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from ai.training import launcher
from ai.training.metrics import read_metrics
from ai.training.plan import Plan
from ai.training.run_folder import create_run, find_run
from ai.viewer.draft import Draft, start_race
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake

from commands import TINY_PPO, TINY_QLEARNING, eventually, kills, refusal, report, script, spawn
from runs import Crash, files_of, outcome, train_until

PLANS = {
    "qlearning": Plan.of(Bomberman(), QLearning("error-boltzmann", generations=6, training_games=40, test_games=5), 3),
    "dqn": Plan.of(
        Snake(),
        DQN(
            games=60,
            side_by_side=7,
            test_every=20,
            test_games=3,
            memory_games=40,
            expand_at=0.1,
            depth=4,
            second_depth=4,
        ),
        3,
    ),
    "ppo": Plan.of(
        Bomberman("arcade"),
        PPO(steps=1500, side_by_side=4, rollout=6, hidden=16, tests=4, test_games=1, opponent=("self", "scripted")),
        3,
    ),
    "ppo iee": Plan.of(
        Snake(),
        PPO(steps=1500, side_by_side=8, rollout=16, hidden=16, tests=4, test_games=2, curriculum="iee", expand_at=0.1),
        3,
    ),
}
LONG = "bomberman --learner qlearning --exploration error-driven --generations 200 --training-games 500 --test-games 5"


@pytest.mark.parametrize("name", PLANS)
def test_a_run_that_is_stopped_or_crashes_and_resumes_ends_like_one_left_alone(name):
    alone = create_run(PLANS[name], "alone")
    broken = create_run(PLANS[name], "broken")
    launcher.train(alone)
    assert train_until(broken, 21 if name == "ppo" else 1).state == "stopped"
    with pytest.raises(Crash):
        train_until(broken, 3, crash=True)
    assert broken.status().state == "failed"
    assert launcher.train(broken).state == "finished"
    assert outcome(broken) == outcome(alone)


def test_another_seed_gives_another_run():
    report(f"train {TINY_QLEARNING} --name a --seed 1")
    report(f"train {TINY_QLEARNING} --name b --seed 2")
    assert outcome(find_run("a"))[1] != outcome(find_run("b"))[1]


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals")
def test_a_process_survives_ctrl_c_sigterm_a_closed_terminal_pause_and_being_killed_with_nothing_lost(saves):
    report(f"train {LONG} --name alone")
    rng = random.Random(0)
    rows = 0

    def under_way(line):
        process = spawn(line)
        eventually(
            lambda: (
                (saves / "runs/hit/metrics.csv").exists()
                and len(read_metrics(find_run("hit").metrics).get("test", ())) > rows + 3
            )
        )
        time.sleep(rng.random() / 20)
        return process, find_run("hit")

    process, run = under_way(f"train {LONG} --name hit")
    run.ask("pause")
    eventually(lambda: run.status().state == "paused")
    assert "already training" in refusal("resume hit")
    process.send_signal(signal.SIGINT)
    assert (process.wait(), run.status().state) == (0, "stopped")
    for signal_number, state in ((signal.SIGKILL, "failed"), (signal.SIGTERM, "stopped"), (signal.SIGHUP, "stopped")):
        rows = len(read_metrics(run.metrics)["test"])
        process, _ = under_way("resume hit")
        process.send_signal(signal_number)
        process.communicate()
        assert run.status().state == state
    report("resume hit")
    assert outcome(run) == outcome(find_run("alone"))


ALWAYS_SAVING = """
import main
from ai.training import trainer
trainer.SAVE_EVERY = trainer.PUBLISH_EVERY = 0
trainer.SAVING_SHARE = 100
main.main(["resume", "hit"])
"""


def test_a_trainer_killed_at_random_moments_of_saving_ends_like_one_left_alone():
    """KILLS=100 makes a long run."""
    rng = random.Random(0)
    plan = Plan.of(Bomberman(), QLearning("error-driven", generations=25 * kills(4), training_games=20, test_games=2))
    alone = create_run(plan, "alone")
    run = create_run(plan, "hit")
    launcher.train(alone)
    for _ in range(kills(4)):
        spent = run.status().spent
        process = script(ALWAYS_SAVING)
        eventually(lambda spent=spent, process=process: run.status().spent > spent or process.poll() is not None)
        time.sleep(rng.random() / 25)
        process.kill()
        process.communicate()
    assert run.checkpoint.exists()
    launcher.train(run)
    assert outcome(run) == outcome(alone)


def test_a_background_run_is_ours_even_where_the_current_folder_shadows_our_modules(tmp_path, monkeypatch):
    for name in ("main", "game", "ai"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong one')")
    monkeypatch.chdir(tmp_path)
    run = create_run(PLANS["qlearning"])
    launcher.launch(run)
    assert eventually(lambda: (state := run.status().state) in ("finished", "failed") and state) == "finished"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system cannot keep a process to one core")
def test_runs_beyond_the_free_cores_queue_and_a_paused_one_gives_up_its_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        draft = Draft.of(Plan.of(Bomberman(), QLearning(generations=10_000)))
        runs = start_race(draft.races()["Three exploration methods"])
    finally:
        os.sched_setaffinity(0, cores)
    eventually(lambda: sorted(run.status().state for run in runs) == ["queued", "queued", "training"])
    (first,) = (run for run in runs if run.status().state == "training")
    first.ask("pause")
    eventually(lambda: sorted(run.status().state for run in runs) == ["paused", "queued", "training"])
    first.ask("")
    eventually(lambda: first.status().state == "queued")
    for run in runs:
        run.ask("stop")
    eventually(lambda: {run.status().state for run in runs} == {"stopped"})


def test_a_taken_name_is_refused_and_the_run_is_untouched():
    report(f"train {TINY_QLEARNING} --name", "Zoë's run")
    before = outcome(find_run("ZOË'S  RUN"))
    assert "taken" in refusal(f"train {TINY_QLEARNING} --name", "zoe\u0308's_run")
    assert "taken" in refusal(f"train {TINY_QLEARNING} --name champion")
    assert outcome(find_run("Zoë's run")) == before


def test_training_further_keeps_the_schedules_last_values():
    report(f"train {TINY_QLEARNING} --name a")
    assert report("resume a --generations 5")["games"] == 250
    assert read_metrics(find_run("a").metrics)["temperature"].tolist()[-5:] == [100.5, 100.5, 1, 1, 1]
    assert "--generations" in refusal("resume a --steps 9")


def test_diverging_weights_stop_the_run_and_the_last_good_ones_are_kept():
    assert "diverged" in refusal(f"train {TINY_QLEARNING} --learning-rate 50 --name wild").splitlines()[-1]
    run = find_run("wild")
    assert (run.status().state, "learning rate" in run.status().reason) == ("failed", True)
    assert all(np.abs(weights).max() <= 0.5 for weights in load_bot(run.newest).weights.values())


def test_a_full_disk_ends_the_run_with_the_reason_and_it_resumes_whole(monkeypatch):
    alone = create_run(PLANS["qlearning"], "alone")
    run = create_run(PLANS["qlearning"], "full")
    launcher.train(alone)
    train_until(run, 1)

    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        launcher.train(run, lambda status: patch.setattr(os, "fsync", no_space))
    launcher.train(run)
    assert outcome(run) == outcome(alone)


def test_a_run_deleted_as_it_trains_stays_deleted():
    run = create_run(PLANS["qlearning"])
    with pytest.raises(ValueError, match="deleted"):
        launcher.train(run, lambda status: shutil.rmtree(run.folder, ignore_errors=True))
    if os.name == "nt":  # where the lock that it holds cannot be deleted
        assert files_of(run) == {}
    else:
        assert not run.folder.exists()


def test_a_run_can_start_from_another_runs_weights():
    report(f"train snake {TINY_PPO} --name parent")
    report(f"train snake {TINY_PPO} --name child --start-from parent --seed 5")
    inherited = load_bot(find_run("child").history()[0])
    parent = load_bot(find_run("parent").newest)
    assert (inherited.weights["0.weight"] == parent.weights["0.weight"]).all()
    assert "--hidden 32" in refusal("train snake --start-from parent")
