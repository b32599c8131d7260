import csv
import itertools
import json
import math
import os
import signal
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import psutil
import pytest

from ai.agents.hosting import process as bot_process
from ai.experiments.tournament import contestant, folders, holding, playing
from ai.experiments.tournament.entries import find_entries
from ai.experiments.tournament.ratings import AVERAGE, SCALE, ratings
from ai.experiments.tournament.schedule import draw_schedule
from ai.experiments.tournament.vetting import vet
from ai.experiments.workers import workers
from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.session.replay import load_replay
from game.session.rerunning import rerun

from commands import eventually, refusal, report, run, spawn

WAITS = "def act(observation): return 0"


def write_files(folder, sources):
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source, encoding="utf-8")
    return folder


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_tournament_ranks_by_strength_alike_on_any_cores_and_its_games_replay(tmp_path):
    line = "tournament bomberman --players random champion paper --games 10"
    result = report(line, "--out", tmp_path / "a", "--cores", 1)
    assert [row["name"] for row in result["table"]] == ["champion", "paper", "random"]
    assert {row["seats"] for row in result["table"]} == {result["games"]}
    assert report(line, "--out", tmp_path / "b", "--cores", 2)["table"] == result["table"]
    matches = [rerun(load_replay(path)) for path in (tmp_path / "a").glob("*.ffreplay")]
    points = [
        match.score(seat) for match in matches for seat, name in enumerate(match.setup.names) if name == "champion"
    ]
    assert (len(matches), np.mean(points)) == (result["games"], pytest.approx(result["table"][0]["points"]))


def test_a_snake_tournament_pairs_the_scores_by_seed(in_process):
    best, worst = report("tournament snake --players dodger scripted --games 20")["table"]
    assert (best["name"], best["behind"]) == ("scripted", 0)
    assert worst["behind"] == pytest.approx(best["score"] - worst["score"])
    assert worst["behind_ci"][0] > 0


def test_with_spare_seats_a_win_rate_is_the_share_of_the_games_won(in_process):
    result = report("tournament bomberman --players champion scripted --games 10")
    champion, scripted = result["table"]
    assert champion["win_rate"] > 0.6
    assert champion["seats"] == scripted["seats"] == result["games"]
    assert result["filler"]["seats"] == 2
    assert (champion["aids"], scripted["aids"]) == (report("eval bomberman --games 1 --player champion")["aids"], None)
    shares = [champion["win_rate"], scripted["win_rate"], result["filler"]["win_rate"], result["draw_rate"]]
    assert sum(shares) == pytest.approx(1)


def test_each_row_counts_its_own_missed_turns(tmp_path, in_process):
    (tmp_path / "bot.py").write_text(
        "answers = []\ndef reset(): answers[:] = [None]\ndef act(observation): return answers.pop() if answers else 0"
    )
    table = report("tournament snake --games 5 --cores 1 --players dodger", tmp_path / "bot.py")["table"]
    assert {row["name"]: row["missed_turns"] for row in table} == {"dodger": 0, "bot.py": 5}


def test_games_played_at_once_share_no_memory_even_in_an_entrys_modules(tmp_path):
    counter = "turn = 0\ndef check(game):\n    global turn\n    assert game.turn in (0, turn + 1)\n    turn = game.turn"
    sources = {"early.py": counter, "tools/late.py": counter}
    sources["bot.py"] = (
        "import early\n"
        "def act(game):\n"
        "    import tools.late\n"
        "    early.check(game)\n"
        "    tools.late.check(game)\n"
        "    return 'wait'\n"
    )
    result = report("check bomberman --games 2", write_files(tmp_path / "ada", sources))
    assert (result["games"], result["faults"]) == (8, [])


def test_a_lone_player_meets_copies_of_itself(in_process):
    result = report("tournament bomberman --rules arcade --players random --games 5")
    assert (result["games"], result["table"][0]["seats"], "filler" in result) == (5, 20, False)
    assert {load_replay(path).setup.names for path in Path(result["replays"]).glob("*.ffreplay")} == {("random",) * 4}


def test_duellists_are_rated(in_process):
    best, worst = report("tournament snake --rules duel --players random scripted --games 10")["table"]
    assert best["name"] == "scripted"
    assert best["rating_ci"][0] > worst["rating_ci"][1]


def test_a_folders_entries_are_told_from_their_helpers_and_from_each_other(tmp_path):
    sources = {
        "ada/bot.py": "from brain import act",
        "ada/brain.py": WAITS,
        "ada/train.py": "from bot import act",
        "ada/old/first.py": WAITS,
        "flo/agent.py": "import rules\n" + WAITS,
        "flo/rules.py": WAITS,
        "flo/train.py": "from agent import *",
        "ada/.git/hook.py": WAITS,
        "Zoë Ng/week 2/bot.py": "\ufeffdef act(observation) return",
        "cy.py": "import shared, tools.maths\n" + WAITS,
        "shared.py": "",
        "tools/maths.py": "",
        "dee/notes.txt": "",
        "eve.py": "def Act(observation): return 0",
        "__MACOSX/ada/._bot.py": WAITS,
    }
    entries = find_entries([str(write_files(tmp_path / "class", sources)), "Scripted"], Bomberman())
    playing_titles = {entry.title for entry in entries if not entry.refusal}
    assert playing_titles == {"ada/bot.py", "Zoë Ng/week 2/bot.py", "cy.py", "flo/agent.py", "scripted"}
    assert {entry.title for entry in entries if entry.refusal} == {"dee", "eve.py"}
    named = [str(tmp_path / "class" / name) for name in ("ada/bot.py", "Zoë Ng/week 2/bot.py")]
    assert [entry.title for entry in find_entries(named, Bomberman())] == ["ada/bot.py", "week 2/bot.py"]
    with pytest.raises(UserError, match="entered twice"):
        find_entries([named[0], str(tmp_path / "class")], Bomberman())


def test_what_is_handed_in_wrongly_is_listed_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILES", 8)
    sources = dict.fromkeys(["ada/Bot.PY", "ada.zip", "bo.zip", "cy/bot.py.txt", "dee.py.txt", "eve.ipynb"], WAITS)
    handed_in = write_files(tmp_path / "class", sources | {f"flo/data/{number}": "" for number in range(9)})
    (handed_in / "gus.py").write_text(WAITS, encoding="utf-16")
    refusals = {
        entry.title: vet(entry, Bomberman()).entry.refusal for entry in find_entries([str(handed_in)], Bomberman())
    }
    assert refusals.pop("ada/Bot.PY") == ""
    causes = {
        "bo.zip": "unzip",
        "cy/bot.py.txt": "not .py.txt",
        "dee.py.txt": "not .py.txt",
        "eve.ipynb": "notebook",
        "flo": "over 8 files",
        "gus.py": "UTF-8",
    }
    assert refusals.keys() == causes.keys()
    for title, cause in causes.items():
        assert cause in refusals[title]


def test_too_many_entries_and_mistyped_names_are_refused_at_once(tmp_path, in_process):
    write_files(tmp_path / "class", {f"{number}.py": WAITS for number in range(201)})
    assert "up to 200 entries" in refusal("tournament bomberman --players", tmp_path / "class")
    assert "Did you mean 'scripted'" in refusal("tournament bomberman --players random scriptde")


@pytest.mark.parametrize(("entrants", "seats"), [(9, 4), (30, 4), (31, 3), (13, 2), (200, 4)])
def test_a_drawn_schedule_is_even_joins_everyone_and_grows_as_n_log_n(entrants, seats):
    seating = np.concatenate([fixture.seating for fixture in draw_schedule(entrants, seats, 1, 0, True)])
    assert all(len(set(game)) == seats for game in seating.tolist())
    games_by_seat = {count for seat in seating.T for count in np.bincount(seat, minlength=entrants)}
    assert len(games_by_seat) == 1
    assert len(seating) <= entrants * (2 * math.log2(entrants) + 2 + seats)
    meetings = Counter(pair for game in seating.tolist() for pair in itertools.permutations(game, 2))
    met = np.eye(entrants)
    met[tuple(zip(*meetings, strict=True))] = 1
    assert np.linalg.matrix_power(met, 3).all()


def test_rating_intervals_hold_the_true_strengths_19_times_in_20():
    rng = np.random.default_rng(0)
    seating = np.concatenate([fixture.seating for fixture in draw_schedule(30, 4, None, 0, True)])
    misses = []
    for _ in range(20):
        strengths = rng.normal(size=30)
        rated, errors = ratings(30, seating, strengths[seating] + rng.gumbel(size=seating.shape))
        misses.append(abs(rated - AVERAGE - SCALE * (strengths - strengths.mean())) > 1.96 * errors)
    assert 0.02 < np.mean(misses) < 0.08


def test_faulty_entries_are_listed_with_reasons_and_the_rest_are_ranked(tmp_path, in_process, monkeypatch):
    monkeypatch.setattr(bot_process, "OVERTIME", 0)
    monkeypatch.setattr(contestant, "MOST_SLOW_TURNS", 1)
    sources = {
        "=ada/bot.py": "from moves import act",
        "=ada/moves.py": "open('moves.py')\ndef act(observation): return 1 / 0",
        "bo/bot.py": "def act(observation) return 0",
        "cy/bot.py": "import os\ndef act(observation): os._exit(1)",
        "dee/bot.py": "def act(game):\n    while game.turn: pass\n    return 'right'",
    }
    line = "tournament snake --games 1 --maze none --players scripted"
    code, out, err = run(line, write_files(tmp_path / "class", sources), "--out", tmp_path / "out")
    assert code == 0
    assert "with your rights" in err
    assert "It will take roughly" in err
    assert "bo/bot.py could not play: SyntaxError" in out
    result = json.loads((tmp_path / "out/report/report.json").read_text("utf-8"))
    faults = {row["name"]: " ".join(fault["fault"] for fault in row["faults"]) for row in result["table"]}
    assert "moves.py, line 2" in faults["=ada/bot.py"]
    assert "its process has ended" in faults["cy/bot.py"]
    assert "so it sat out" in faults["dee/bot.py"]
    assert [row["name"] for row in result["table"] if not row["missed_turns"]] == ["scripted"]
    table = read_csv(tmp_path / "out/report/table.csv")
    assert {row["name"] for row in table if row["rank"]} == {"scripted", "'=ada/bot.py", "cy/bot.py", "dee/bot.py"}
    for game in read_csv(tmp_path / "out/report/games.csv"):
        match = rerun(load_replay(tmp_path / "out" / game["replay"]))
        assert (match.setup.names, match.score(0)) == ((game["name"].lstrip("'"),), int(game["score"]))


def test_the_same_command_goes_on_after_ctrl_c_to_the_same_table(tmp_path, in_process, monkeypatch):
    line = "tournament bomberman --players random scripted wait dodger paper --games 2"
    whole = report(line, "--out", tmp_path / "whole")
    assert "not empty" in refusal(line, "--out", tmp_path / "whole")
    played = []

    def play_two_jobs(job):
        if len(played) == 2:
            raise KeyboardInterrupt
        played.append(job)
        return playing.play_job(job)

    monkeypatch.setattr(holding, "play_job", play_two_jobs)
    assert run(line)[0] == 130
    assert "other entries, code or flags" in refusal(line, "--seed", 5, "--out", played[0].folder)
    monkeypatch.setattr(holding, "play_job", lambda job: played.append(job) or playing.play_job(job))
    resumed = report(line)
    assert (resumed["table"], resumed["replays"], len(played)) == (whole["table"], str(played[0].folder), 5)


def test_a_worker_that_is_killed_stops_the_command_with_advice():
    with pytest.raises(UserError, match="fewer --cores"), workers(1, 1) as (executor, _):
        executor.submit(os._exit, 1).result()


def test_check_tells_an_author_what_the_tournament_would(tmp_path):
    write_files(tmp_path, {"ada/bot.py": "def act(game): return 1", "ada/train.py": "", "bo/bot.py": "def act(): pass"})
    assert "act returned 1, not one of 'up', 'left'" in run("check snake", tmp_path / "ada")[1]
    assert "bo/bot.py would be refused: TypeError: act() should take" in refusal("check snake", tmp_path / "bo")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent to a process group")
def test_ctrl_c_stops_a_tournament_in_mid_game_without_a_traceback(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import os, pathlib, time\n"
        "def act(observation):\n"
        "    pathlib.Path(f'{os.getpid()}.pid').touch()\n"
        "    time.sleep(1)\n"
        "    return 0\n"
    )
    line = "tournament bomberman --games 50 --cores 1 --players wait"
    with spawn(line, tmp_path / "bot.py", start_new_session=True) as process:
        try:
            bot = int(eventually(lambda: list(tmp_path.glob("*.pid")))[0].stem)
            os.killpg(process.pid, signal.SIGINT)
            out, err = process.communicate(timeout=60)
            assert not out
            assert "Traceback" not in err
            assert process.returncode == 130
            eventually(lambda: not psutil.pid_exists(bot) or psutil.Process(bot).status() == psutil.STATUS_ZOMBIE)
        finally:
            process.kill()
