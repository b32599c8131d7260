import os
import signal
import sys

import numpy as np
import pytest

from game.session.match import rerun
from game.session.replay import load_replay

from commands import eventually, report, spawn


def test_a_tournament_ranks_by_strength_alike_on_any_cores_and_its_games_replay(tmp_path):
    line = "tournament bomberman --players random champion paper --games 10"
    result = report(line, "--out", tmp_path / "a", "--cores", 1)
    assert [row["name"] for row in result["table"]] == ["champion", "paper", "random"]
    assert {row["seats"] for row in result["table"]} == {result["games"]}
    assert report(line, "--out", tmp_path / "b", "--cores", 2)["table"] == result["table"]
    matches = [rerun(load_replay(path)) for path in (tmp_path / "a").iterdir()]
    points = [
        match.score(seat) for match in matches for seat, name in enumerate(match.setup.names) if name == "champion"
    ]
    assert (len(matches), np.mean(points)) == (result["games"], pytest.approx(result["table"][0]["points"]))


def test_a_snake_tournament_pairs_the_scores_by_seed():
    best, worst = report("tournament snake --players dodger scripted --games 20")["table"]
    assert (best["name"], best["behind"]) == ("scripted", 0)
    assert worst["behind"] == pytest.approx(best["score"] - worst["score"])
    assert worst["behind_ci"][0] > 0


def test_with_spare_seats_a_win_rate_is_the_share_of_the_games_won():
    result = report("tournament bomberman --players champion scripted --games 10")
    champion, scripted = result["table"]
    assert champion["win_rate"] > 0.6
    assert champion["seats"] == scripted["seats"] == result["games"]
    assert result["filler"]["seats"] == 2
    shares = [champion["win_rate"], scripted["win_rate"], result["filler"]["win_rate"], result["draw_rate"]]
    assert sum(shares) == pytest.approx(1)


def test_each_row_counts_its_own_missed_turns(tmp_path):
    (tmp_path / "bot.py").write_text(
        "answers = []\ndef reset(): answers[:] = [None]\ndef act(observation): return answers.pop() if answers else 0"
    )
    table = report("tournament snake --games 5 --cores 1 --players dodger", tmp_path / "bot.py")["table"]
    assert {row["name"]: row["missed_turns"] for row in table} == {"dodger": 0, "bot.py": 5}


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent to a process group")
def test_ctrl_c_stops_a_tournament_in_mid_game_without_a_word(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import pathlib, time\n"
        "def act(observation):\n"
        "    pathlib.Path(__file__).with_name('playing').touch()\n"
        "    time.sleep(1)\n"
        "    return 0\n"
    )
    line = "tournament bomberman --games 50 --cores 1 --players wait"
    with spawn(line, tmp_path / "bot.py", start_new_session=True) as process:
        try:
            eventually((tmp_path / "playing").exists)
            os.killpg(process.pid, signal.SIGINT)
            assert process.communicate(timeout=60) == ("", "")  # the pipes close once the bot has gone too
            assert process.returncode == 130
        finally:
            process.kill()
