import copy
import hashlib
import json
import subprocess
import sys

import numpy as np
import psutil
import pytest

from ai.agents.hosting import instances, process
from ai.agents.registry import load_player
from ai.agents.source import SOURCE_LIMIT, code_edition
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.core.players import Script
from game.session.match import Match
from game.session.replay import Setup
from game.snake.settings import Snake
from game.storage.folders import ROOT
from game.ui.screens.play import quick_game

from commands import TINY_PPO, eventually, refusal, report, run

DUEL = Bomberman(rules="arcade", seats=2)
# Its moves depend on everything since `reset`, and on both global generators. It lays no bombs.
REMEMBERS = """
import random
import numpy as np
def reset():
    global total
    total = 0
def act(observation):
    global total
    total += int(observation.sum()) + random.randrange(5) + np.random.randint(5) + int(9 * np.random.normal())
    return int(total % 5)
"""


@pytest.fixture
def bot_file(tmp_path):
    def write(source):
        (tmp_path / "bot.py").write_text(source)
        return str(tmp_path / "bot.py")

    return write


def actions_taken(bot, seeds):
    """By game, turn and seat, when the bot has every seat."""
    batch = GameBatch.seeded(DUEL, seeds)
    turns = []
    for _ in range(15):
        batch.ask(bot, np.ones(2, np.bool_))
        turns.append(batch.actions.copy())
        batch.step(batch.all_games)
    return np.stack(turns, axis=1).tolist()


def test_many_games_at_once_go_as_each_would_alone_in_a_few_processes(bot_file):
    bot = load_player(bot_file(REMEMBERS), DUEL)
    others = set(psutil.Process().children())
    alone = [actions_taken(bot, [seed])[0] for seed in range(20)]
    assert actions_taken(bot, range(20)) == alone
    assert alone[0] != alone[1]
    assert bot.missed_turns == 0
    assert len(set(psutil.Process().children()) - others) < 2 * instances.MAX_PROCESSES  # with their guards


def test_a_copy_made_late_in_a_game_plays_on_as_the_bot_does(bot_file):
    bot = load_player(bot_file(REMEMBERS), DUEL)
    batch = GameBatch.seeded(DUEL, [1])
    for turn in range(instances.TURNS_PER_PACK + 12):
        if turn == instances.TURNS_PER_PACK + 2:
            twin = copy.deepcopy(bot)
        batch.actions[0, 0] = bot.act(batch.view(batch.all_games, 0))[0]
        if turn >= instances.TURNS_PER_PACK + 2:
            assert twin.act(batch.view(batch.all_games, 0))[0] == batch.actions[0, 0]
        batch.step(batch.all_games)


def test_a_bot_is_reset_when_it_takes_over_in_mid_game_and_when_a_game_starts_again(bot_file):
    source = "def reset():\n    global turns\n    turns = iter(range(5))\ndef act(observation):\n    return next(turns)"
    bot = load_player(bot_file(source), DUEL)
    start = Match(Setup(DUEL, 1, ("a", "b")))
    start.play(np.zeros(2, np.int8))
    for match in (start.copy(), start.copy(), Match(Setup(DUEL, 2, ("a", "b")))):
        for turn in range(3):
            assert bot.act(match.view(0))[0] == turn
            match.play(np.zeros(2, np.int8))


def test_a_bot_file_is_an_opponent_in_training(bot_file):
    code, _, err = run(f"train bomberman {TINY_PPO} --opponent", bot_file(REMEMBERS))
    assert code == 0, err
    assert "missed" not in err


def test_a_bots_process_is_sent_nothing_that_gives_the_worlds_stream_away(bot_file, monkeypatch):
    """Two games that look alike, with other streams, differ only in a hash of the seat's key."""
    bot = load_player(bot_file("def act(observation, mask, game): return 0"), DUEL)
    sent = []
    monkeypatch.setattr(process.BotProcess, "send", lambda _, request: sent.extend(request["turns"]))
    monkeypatch.setattr(process.BotProcess, "receive", lambda _: {"action": 0})
    batch = GameBatch.seeded(DUEL, [1])
    bot.act(batch.view(batch.all_games, 0))
    for key in (5, 6):
        sent.clear()
        batch.world_rngs[0] = batch.player_rngs[0, 0] = batch.player_rngs[0, 1] = (key, key)
        bot.act(batch.view(batch.all_games, 0))
        assert sent[0].pop("seed") == int.from_bytes(hashlib.sha256(b"bot %d" % key).digest()[:4])
        if key == 5:
            first = list(sent)
    assert sent == first
    assert "state" in sent[0]


def test_a_bot_may_ask_for_any_encoding(bot_file):
    for name in DUEL.encodings:
        check = f"assert observation.shape == {DUEL.encoding(name).shape}"
        bot = load_player(
            bot_file(f"ENCODING = {name.upper()!r}\ndef act(observation):\n    {check}\n    return 0"), DUEL
        )
        assert evaluate(DUEL, bot, [Script(DUEL, "random")], np.array([0])).missed_turns == 0


def test_a_bot_that_is_slow_once_is_left_to_finish_and_misses_one_turn(bot_file):
    source = """
import time
calls = 0
table = None
def act(observation):
    global calls, table
    calls += 1
    if calls > 2 and table is None:
        end = time.process_time() + 0.3
        while time.process_time() < end: pass
        table = "made"
    return 0
"""
    assert report("eval bomberman --games 3 --opponent random --player", bot_file(source))["missed_turns"] == 1


def test_time_without_the_processor_costs_no_turn_until_the_bot_counts_as_blocked(bot_file, monkeypatch):
    source = (
        "import time\nnaps = [0, {}]\ndef act(observation):\n    time.sleep(naps.pop(0) if naps else 0)\n    return 0"
    )
    line = "eval bomberman --games 1 --opponent random --player"
    assert report(line, bot_file(source.format(0.3)))["missed_turns"] == 0
    monkeypatch.setattr(process, "WAIT_LIMIT", 0.5)
    assert "line 4, in act: it slept or waited too long" in run(line, bot_file(source.format(1000)))[2]


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return 1 / 0", "line 3, in act: ZeroDivisionError"),
        ("return 'left'", "returned 'left', not a whole number from 0 to 5"),
        ("return 6", "returned 6"),
        ("raise SystemExit", "line 3, in act: SystemExit"),
        (
            "for _ in itertools.count() if next(turns) in (1, 2) else (): pass\n    return 0",
            "line 3, in act: took more than 0.1 s",
        ),
    ],
)
def test_a_faulty_bot_misses_its_turns_and_its_author_is_told_where_and_why(bot_file, monkeypatch, body, complaint):
    monkeypatch.setattr(process, "OVERTIME", 0.1)
    path = bot_file(f"import itertools; turns = itertools.count(); print('hi')\ndef act(observation):\n    {body}\n")
    code, out, err = run("eval bomberman --games 1 --opponent random --json --player", path)
    assert code == 0
    assert complaint in err
    result = json.loads(out)
    assert result["missed_turns"] > 0
    assert result["points"] == report("eval bomberman --games 1 --opponent random --player wait")["points"]


def test_a_dead_bot_is_reported_and_not_scored(bot_file):
    path = bot_file("import os\ndef act(observation): os._exit(1)")
    assert "bot.py cannot play on: its process has ended" in refusal("eval snake --player", path)
    assert "bot.py cannot play on" in refusal("eval bomberman --player random --opponent", path)


def test_the_window_names_a_dead_bot_and_plays_no_turn_for_it(bot_file, person, monkeypatch):
    path = bot_file("import os\ndef act(observation): os._exit(1)")
    told = []
    monkeypatch.setattr(person.window, "tell", lambda text, *_: told.append(text))
    play = person.open(lambda window: quick_game(window, Snake, {}, ["human", path], seed=1))
    person.press("right")
    person.until(lambda: any("cannot play on" in text for text in told))
    assert play.session.match.turn == 0


def is_gone(child):
    try:
        return child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_bot_stuck_in_compiled_code_does_not_outlive_a_killed_parent(bot_file, tmp_path):
    """No handler runs for SIGKILL, so SIGTERM and SIGHUP can do no worse."""
    source = """
import itertools, os, pathlib
pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
sum(itertools.repeat(0))
"""
    script = """
import pathlib, sys
from ai.agents.hosting.process import BotProcess
game = {'settings': {'game': 'snake'}, 'actions': [], 'endings': [], 'state': "'i1'"}
BotProcess(pathlib.Path(sys.argv[1]), game).load()
"""
    with subprocess.Popen([sys.executable, "-c", script, bot_file(source)], cwd=ROOT) as parent:
        bot = psutil.Process(int(eventually(lambda: list(tmp_path.glob("*.pid")))[0].stem))
        parent.kill()
    try:
        eventually(lambda: is_gone(bot))
    finally:
        if not is_gone(bot):
            bot.kill()


def test_a_bot_file_that_cannot_load_is_refused_beforehand(tmp_path):
    (tmp_path / "bot.py").write_text("import no_such_module")
    assert "line 1, in <module>: ModuleNotFoundError" in refusal("eval snake --player", tmp_path / "bot.py")
    assert "is a bot for snake" in refusal("eval bomberman --player", ROOT / "examples/careful_snake.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_bot_file_from_notepad_plays_like_a_clean_one(tmp_path, encoding):
    (tmp_path / "Zoë's Bot.PY").write_bytes("def act(game):\r\n\treturn 'left'  # né\r\n".encode(encoding))
    assert report("eval snake --games 1 --player", tmp_path / "Zoë's Bot.PY")["missed_turns"] == 0


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_bot_file_that_python_cannot_read_is_to_be_saved_as_utf_8(tmp_path, encoding):
    (tmp_path / "bot.py").write_bytes("NAME = 'Zoë'\ndef act(game): return 'left'".encode(encoding))
    assert "Save the file as UTF-8" in refusal("eval snake --player", tmp_path / "bot.py")


def test_a_huge_bot_file_is_refused_unread(tmp_path):
    with (tmp_path / "bot.py").open("wb") as file:
        file.truncate(SOURCE_LIMIT + 1)
    assert "the limit is 20,000,000 bytes" in refusal("eval snake --player", tmp_path / "bot.py")


def test_a_bots_edition_goes_by_its_own_modules_and_model_alone(tmp_path):
    files = {"bot.py": "import brain", "brain.py": "from parts.eyes import see", "parts/eyes.py": "'net.npy'"}
    files |= {"net.npy": "", "notes.py": "", "other.npy": ""}
    (tmp_path / "parts").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    matter = []
    for name, text in files.items():
        before = code_edition(tmp_path / "bot.py")
        (tmp_path / name).write_text(f"{text}\n")
        if code_edition(tmp_path / "bot.py") != before:
            matter.append(name)
    assert matter == ["bot.py", "brain.py", "parts/eyes.py", "net.npy"]


def test_a_file_is_never_run_unless_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')")
    assert "no Snake" in refusal("eval snake --player mine")
    assert not (tmp_path / "ran").exists()
