import numpy as np

from ai.agents.registry import load_player
from game.core.evaluation import evaluate
from game.core.players import Script
from game.core.rng import game_seeds
from game.snake.settings import Snake


def test_a_bot_file_plays_one_game_after_another_on_any_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.setattr("game.core.evaluation.BATCH_SIZE", 2)
    (tmp_path / "bot.py").write_text(
        "import random\n"
        "turns = []\n"
        "def reset(): turns.append(0)\n"
        "def act(observation):\n"
        "    turns[-1] += 1\n"
        f"    print(turns, file=open({str(tmp_path / 'turns')!r}, 'w'))\n"
        "    return random.randrange(4)\n"
    )
    seeds = game_seeds("eval", 0, 9)
    steps = []
    for threads in (1, 4):
        progress = []
        results = evaluate(Snake(), load_player(str(tmp_path / "bot.py"), Snake()), [], seeds, progress.append, threads)
        steps.append(results.measures["steps"].tolist())
        assert (tmp_path / "turns").read_text().strip() == str([int(count) for count in steps[-1]])
        assert progress == list(range(1, 9))
    assert steps[0] == steps[1]


def test_missed_turns_are_those_of_the_games_in_the_report(tmp_path):
    (tmp_path / "bot.py").write_text("def act(observation): return None")
    bot = load_player(str(tmp_path / "bot.py"), Snake())
    for _ in range(2):
        results = evaluate(Snake(), bot, [], np.arange(3))
        assert results.report()["missed_turns"] == results.measures["steps"].sum()
    assert evaluate(Snake(), Script(Snake(), "random"), [], np.arange(3)).report()["missed_turns"] == 0
