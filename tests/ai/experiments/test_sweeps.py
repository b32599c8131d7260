import math
import re

import numpy as np
import pytest

from ai.experiments.sweeps.custom import custom_sweep
from ai.experiments.sweeps.design import name_stem
from ai.experiments.sweeps.statistics import compare, compare_all, holm
from ai.experiments.sweeps.trial import packed_new_run, run_trial_remotely
from ai.experiments.sweeps.varying import make_arms, read_varied
from ai.training.metrics import read_metrics
from ai.training.run_folder import all_runs
from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.snake.settings import Snake
from game.storage.names import file_name

from commands import TINY_PPO, TINY_QLEARNING, refusal, report

TINY = f"sweep {TINY_QLEARNING}"
GREEDY = "def explore(q):\n    return q.argmax()\n"


def plans(game, *lists, **fixed):
    return {label: arm.plan(1) for label, arm in make_arms(game, fixed, read_varied(game, lists)).items()}


def test_holms_correction_follows_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.02, math.nan, 0.6, 0.7]) == pytest.approx([0.06, math.nan, 1, 1], nan_ok=True)


def test_a_difference_that_passes_alone_is_within_noise_among_many():
    values = np.array([1.0, 2, 3, 4, 5])
    assert compare(values + 2.5, values).verdict == "better"
    assert compare_all([(values + 2.5, values), *[(values, values)] * 4])[0].verdict == "within noise"


def test_several_flags_give_every_combination_and_each_gets_its_own_defaults():
    made = plans(Snake, ["Encoding", "board", "RICH"], ["size", "6x5", "8X7"])
    assert list(made) == [f"encoding {name}, size {size}" for name in ("board", "rich") for size in ("6x5", "8x7")]
    assert [plan.config.mask for plan in made.values()] == [False, False, True, True]


def test_lists_and_switches_can_be_varied():
    made = plans(Bomberman, ["reward", "none", "crate=30 kill=0"], ["mask", "on", "off"])
    plan = made["reward crate=30 kill=0, mask on"]
    assert (plan.config.reward_weights(plan.settings), plan.config.mask) == ({"crate": 30, "kill": 0}, True)
    assert made["reward none, mask off"].config == plan.config.for_game(plan.settings)


def test_maps_are_called_what_was_typed():
    names = Bomberman(rules="arcade").shipped_maps()[:3]
    made = plans(Bomberman, ["map", *names], rules="arcade")
    assert list(made) == [f"map {name}" for name in names]
    assert [plan.settings for plan in made.values()] == [Bomberman(rules="arcade", map=name) for name in names]


def test_a_flag_that_does_nothing_for_some_arms_does_not_multiply_them():
    made = plans(Bomberman, ["exploration", "greedy", "diminishing"], ["epsilon", ".1", "2e-1"], learner="qlearning")
    assert list(made) == ["exploration greedy", *(f"exploration diminishing, epsilon {e}" for e in (0.1, 0.2))]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "Say what to vary"),
        ("--vary learning-rat 1 2", "Did you mean"),
        ("--vary clip 0.1", "two values"),
        ("--vary clip 0.1 1e-1", "nothing to compare"),
        ("--vary clip 0.1 big", "not 'big'"),
        ("--vary seed 1 2", "--seeds"),
        ("--vary clip 1 2 --vary clip 3 4", "twice"),
        ("--clip 1 --vary clip 2 3", "both given and varied"),
        ("--vary epsilon 0 1", "not a setting of ppo"),
        ("--vary step-reward -1e-2 -1", "would do nothing"),
        ("--vary hide none bombz", "channel"),
        ("--vary opponent scripted nobody", "nobody"),
        ("--vary clip 1 2 3 4 5 6 7 8 9 --vary epochs 1 2 3 4 5 6 7 8", "limit is 64"),
        ("--vary clip 1 2 3 4 5 6 --seeds 1000", "limit is 5,000"),
    ],
)
def test_a_sweep_that_makes_no_sense_is_refused_before_anything_is_made(flags, cause, saves):
    assert cause in refusal(f"sweep bomberman {flags}")
    assert not saves.exists()


@pytest.mark.parametrize("text", ["reward crate=0", "hide a|b", "opponent C:\\bots\\é.py", "reward " + "kill=1 " * 20])
def test_any_arm_gives_a_safe_name_of_its_own(text):
    name = f"{name_stem(text)}-s{2**48}-abcd"
    assert file_name(name) == name
    assert name_stem(text) != name_stem(text + "?") != name_stem(text + "*")


def test_a_sweep_makes_ordinary_runs_and_goes_on_with_more_seeds_and_values(tmp_path, in_process):
    report(TINY, "--vary", "epsilon", 0, 1, "--seeds", 1, "--out", tmp_path / "out")
    first = {run: run.checkpoint.stat().st_mtime_ns for run in all_runs()}
    assert report(TINY, "--vary", "epsilon", 0, 0.5, 1, "--seeds", 2, "--out", tmp_path / "out")["runs"] == 6
    assert {run: run.checkpoint.stat().st_mtime_ns for run in first} == first
    assert len(all_runs()) == 6

    text = (tmp_path / "out/report.md").read_text("utf-8")
    assert "| epsilon 0.5 | none | 2 |" in text
    assert len(re.findall(r"\| epsilon \S+ against epsilon", text)) == 3 * 2
    command = re.search(r"fusefang (train .*--epsilon 0.5.*)", text)[1]
    report(command, "--name", "again")
    plans_made = [run.plan() for run in all_runs()]
    assert plans_made.count(plans_made[0]) == 2

    assert "another sweep" in refusal(TINY, "--vary", "epsilon", 0, 1, "--out", tmp_path / "out")
    other = ("--discount", 0.5, "--vary", "epsilon", 0, 0.5, 1)
    assert "other settings" in refusal(TINY, *other, "--out", tmp_path / "out")
    assert "no run of the bomberman study" in refusal("study bomberman --redraw --out", tmp_path / "out")


def test_learners_with_different_budgets_share_one_report_which_says_their_aids(tmp_path, in_process):
    line = f"sweep bomberman --generations 2 --training-games 50 {TINY_PPO} --encoding rich --seeds 1"
    report(line, "--vary", "learner", "ppo", "qlearning", "--out", tmp_path / "out")
    text = (tmp_path / "out/report.md").read_text("utf-8")
    assert "| learner ppo | look-ahead, mask | 1 |" in text
    assert "| learner qlearning | none | 1 |" in text
    assert {run["learner"]: run["aids"] for run in report("runs")["runs"]} == {
        "ppo": ["look-ahead", "mask"],
        "qlearning": [],
    }


def test_a_method_that_was_edited_is_trained_again(tmp_path, in_process):
    method = tmp_path / "mine.py"
    folders = []
    for source in (GREEDY, GREEDY.replace("max", "min")):
        method.write_text(source)
        folders.append(report(TINY, "--vary", "exploration", "greedy", method, "--seeds", 1)["report"])
    assert folders[0] != folders[1]
    assert len(all_runs()) == 3


def test_an_opponent_that_has_changed_is_met_in_new_runs_and_never_in_the_old_folder(tmp_path):
    def arms_against(source):
        (tmp_path / "rival.py").write_text(source)
        return make_arms(Bomberman, {}, {"opponent": [["scripted"], [str(tmp_path / "rival.py")]]})

    def run_names(arms):
        return [trial.name for trial in custom_sweep(arms, tmp_path / "new").parts[0].trials(range(1))]

    before = arms_against("def act(observation): return 0")
    custom_sweep(before, tmp_path / "old").record()
    (tmp_path / "old/runs.csv").touch()
    after = arms_against("def act(observation): return 1")
    assert [old == new for old, new in zip(run_names(before), run_names(after), strict=True)] == [True, False]
    with pytest.raises(UserError, match=r"before '.*rival\.py' changed"):
        custom_sweep(after, tmp_path / "old")


def test_a_cluster_worker_needs_none_of_the_users_files(tmp_path, monkeypatch):
    report(f"train bomberman {TINY_PPO} --name rival")
    fixed = {"steps": 512, "side_by_side": 16, "tests": 1, "test_games": 1, "hidden": 8}
    arms = make_arms(Bomberman, fixed, read_varied(Bomberman, [["opponent", "rival", "scripted"]]))
    trial, _ = custom_sweep(arms, tmp_path).parts[0].trials(range(1))
    new_run = packed_new_run(trial)
    monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "elsewhere"))
    assert run_trial_remotely(trial, new_run).row["state"] == "finished"


def test_snake_learns_to_avoid_food_when_it_is_punished_for_eating():
    report("train snake --size 8x7 --reward apple=-1 golden=-5 --steps 600k --tests 1 --seed 1 --test-games 200")
    metrics = read_metrics(all_runs()[0].metrics)
    assert metrics["score"][-1] < metrics["score"][0] / 3  # the first is what it finds by chance
    assert metrics["steps"][-1] > metrics["steps"][0]  # so it does not merely die sooner
