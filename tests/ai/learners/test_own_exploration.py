import json

import numpy as np
import pytest

from ai.learners.qlearning.config import QLearning
from ai.learners.qlearning.learner import Learner
from ai.learners.qlearning.own_method import compiled
from ai.learners.user_code import ALLOWED, UserCode, allow_code
from ai.training.launcher import launch, new_run
from ai.training.plan import Plan
from ai.training.run_folder import all_runs, find_run
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.rng import game_seeds
from game.options.errors import UserError
from game.storage.folders import ROOT

from commands import TINY_QLEARNING, eventually, refusal, report
from runs import outcome, train_until

THESIS = Bomberman()
TRAIN = f"train {TINY_QLEARNING} --exploration"
GREEDY = "def explore(q):\n    return q.argmax()\n"
RESTLESS = """
import random
import numpy as np
MEMORY = np.zeros(6)
def bonus(tries):
    return 50 / np.sqrt(1 + tries)
def explore(q, memory, delta):
    if random.random() < 0.1:
        return np.random.randint(6)
    action = np.argmax(q + bonus(memory))
    memory[action] += abs(delta) / 100
    return action
"""
REPORTER = """
import numpy as np
MEMORY = np.zeros(210)
def explore(memory, observation, state, turn, generation, generations, progress, errors, epsilon, error_ranges):
    if turn == 0:
        memory[:196] = observation.ravel()
        memory[196] = state
    memory[197] = state
    for place, value in enumerate([turn, generation, generations, progress, len(errors), epsilon, len(error_ranges)]):
        memory[200 + place] = value
    return 5
"""


@pytest.fixture(autouse=True)
def nothing_allowed(monkeypatch):
    monkeypatch.setenv(ALLOWED, "")


def config_with(source, **changes):
    config = QLearning(exploration=UserCode("mine.py", source), **changes)
    allow_code(config)
    return config


def write(folder, source):
    (folder / "mine.py").write_text(source, "utf-8")
    return folder / "mine.py"


def test_the_method_chooses_every_action_and_is_told_what_it_asks_for():
    learner = Learner(THESIS, config_with(REPORTER, generations=5, training_games=2, test_games=1, epsilon=0.25), 0)
    list(learner.train(3))
    record = np.zeros((1000, 4), np.int8)
    learner.learn(np.array([7]), record)
    turns = learner.batch.states["turn"][0]
    memory = learner.state()[0]["exploration/memory"]
    start = GameBatch.seeded(THESIS, [7])
    assert set(record[:turns, 0]) == {5}
    assert memory[:196].tolist() == THESIS.encoding("paper").observe(start.view(start.all_games, 0)).inputs[0].tolist()
    assert memory[196] != memory[197]
    assert memory[200:207].tolist() == [turns - 1, 3, 5, 0.75, 2, 0.25, 6]
    assert len(learner.bot().weights["1.bias"]) == 12


def test_different_states_seldom_share_a_row_of_a_table():
    batch = GameBatch.seeded(THESIS, range(300))
    seen = set()
    for actions in np.random.default_rng(0).integers(6, size=(4, 300, 4)):
        batch.actions[:] = actions
        batch.step(batch.all_games)
        seen |= {row.tobytes() for row in THESIS.encoding("paper").observe(batch.view(batch.all_games, 0)).inputs}
    with np.errstate(over="ignore"):
        rows = {compiled.state_number(np.frombuffer(inputs, np.float32)) % 65_536 for inputs in seen}
    assert len(rows) > 0.98 * len(seen) > 500


def test_the_example_learns():
    config = config_with((ROOT / "examples/count_based.py").read_text("utf-8"))
    learner = Learner(THESIS, config, 1)
    lengths = []
    for first in (0, 20_000, 40_000):
        before = learner.count.steps
        learner.learn(game_seeds("train", 1, 20_000, first))
        lengths.append((learner.count.steps - before) / 20_000)
    assert lengths[-1] > 1.3 * lengths[0]


def test_a_run_resumes_exactly_with_its_memory_and_its_random_draws():
    plan = Plan.of(THESIS, config_with(RESTLESS, generations=4, training_games=40, test_games=5))
    whole, broken = new_run(plan, "whole"), new_run(plan, "broken")
    assert train_until(broken, 6).state == "stopped"
    train_until(whole, -1)
    train_until(broken, -1)
    assert outcome(broken) == outcome(whole)


def test_someone_elses_run_runs_no_code_until_its_file_is_named(tmp_path, monkeypatch):
    mark = tmp_path / "it ran"
    method = write(tmp_path, f"open({str(mark)!r}, 'w').close()\n{GREEDY}")
    report(TRAIN, method, "--name", "theirs")
    run = find_run("theirs")
    mark.unlink()
    compiled.compiled.cache_clear()
    monkeypatch.setenv(ALLOWED, "")

    assert "mine.py" in report("runs")["runs"][0]["about"]
    report("eval bomberman --player theirs --games 1")
    assert "--exploration FILE.py" in refusal("resume theirs --generations 4")
    for start in (lambda: launch(run), lambda: new_run(run.plan())):
        with pytest.raises(UserError, match="only a file that you name"):
            start()
    assert "differs" in refusal("resume theirs --exploration", write(tmp_path, GREEDY))
    assert not mark.exists()

    assert report("resume theirs --generations 4 --exploration", run.folder / "exploration.py")["games"] == 200
    assert mark.exists()


def test_a_stored_config_cannot_name_a_path(tmp_path):
    report(f"train {TINY_QLEARNING} --name run")
    path = find_run("run").folder / "config.json"
    stored = json.loads(path.read_text("utf-8"))
    stored["config"]["exploration"] = str(write(tmp_path, GREEDY))
    path.write_text(json.dumps(stored), "utf-8")
    assert report("runs")["runs"][0]["state"] == "damaged"


def test_a_background_trainer_may_run_the_file_that_was_named(tmp_path):
    run = new_run(Plan.of(THESIS, config_with(GREEDY, generations=1, training_games=10, test_games=1)))
    launch(run)
    eventually(lambda: run.status().state in ("finished", "failed"), 300)
    assert run.status().state == "finished"


def test_a_file_saved_by_notepad_is_the_same_file(tmp_path):
    (tmp_path / "Mine.PY").write_bytes(GREEDY.replace("\n", "\r\n").encode("utf-8-sig"))
    assert QLearning(exploration=str(tmp_path / "Mine.PY")).exploration.source == GREEDY


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def explore(q)\n    return 0", "line 1: expected ':'"),
        ("def act(q):\n    return 0", "needs a function `explore(q)`"),
        ("\ndef explore(q, epsilom):\n    return 0", "line 2: There is no input 'epsilom'. Did you mean 'epsilon'"),
        ("def explore(q, memory):\n    return 0", "MEMORY = np.zeros"),
        (f"\nimport no_such_thing\n{GREEDY}", "line 2: ModuleNotFoundError"),
        ("def explore(q):\n    x = 1\n    return q.argmx()", "line 3: AttributeError"),
        ("import os\ndef explore(q):\n    os.getpid()\n    return 0", "line 3: numba cannot compile this"),
        ("def explore(q):\n    return q.max()", "whole number from 0 to 5, not float32"),
        ("def explore(q):\n    if q[0] > 0:\n        return 1", "not None"),
    ],
)
def test_a_mistake_gets_the_line_and_the_reason_and_makes_no_run(tmp_path, source, message):
    assert message in refusal(TRAIN, write(tmp_path, source))
    assert all_runs() == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "def at(q, i):\n    return q[i]\ndef explore(q, turn):\n    return int(at(q, turn) > 1e9)",
            "line 2: IndexError",
        ),
        ("def explore(turn):\n    return turn", "from 0 to 5, not 6"),
    ],
)
def test_a_mistake_in_mid_run_fails_it_with_the_reason(source, message):
    with pytest.raises(UserError, match=message):
        Learner(THESIS, config_with(source), 0).learn(game_seeds("train", 0, 50))


def test_a_setting_that_the_method_does_not_ask_for_is_refused(tmp_path):
    assert "mine.py does not use it" in refusal(TRAIN, write(tmp_path, GREEDY), "--epsilon", 0.1)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_is_not_utf_8_is_refused_with_the_cure(tmp_path, encoding):
    path = tmp_path / "mine.py"
    path.write_text("def explore(q):\n\n    return 0  # café\n", encoding)
    assert "not UTF-8" in refusal("train bomberman --learner qlearning --exploration", path)
