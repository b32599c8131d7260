"""Programs that are killed at random moments as they save. KILLS=100 makes a long run.

The tests of training and of release 0.1.0 kill trainers and migrations.
"""

import csv
import os
import random
import shutil
import time

from ai.training.metrics import read_metrics
from ai.training.run_folder import find_run
from game.bomberman.arenas import ARENAS
from game.scores.progress import stars_of
from game.scores.store import Scores
from game.session.replay import load_replay
from game.session.rerunning import rerun
from game.snake.settings import Snake
from game.ui.input.preferences import load_preferences
from game.ui.screens.editor.library import saved_maps

from boards import played
from commands import kills, script
from fixtures import SMALL
from runs import outcome
from specimens import finish_long_commands, record_games_to_imitate

PLAYER = """
import itertools
from driver import Person
from fixtures import SMALL
from game.scores.store import Scores
from game.ui.screens.record import Record
person = Person()
person.window.native.size = (960, 600)
person.open(lambda window: Record(window, SMALL.settings, "Ana", games=1000))
person.click("Begin")
person.click("start")
play = person.screen
for way in itertools.cycle(["up", "right", "down"]):
    play.countdown = 0
    person.press(way)
    person.until(lambda: person.where == "Result", each=1)
    assert person.screen.text == "Saved."
    print(play.session.number, play.session.match.score(0), flush=True)
    person.window.preferences.volume = play.session.number % 10 / 10
    person.window.preferences.save()
    person.press("n")
"""


def test_a_window_killed_at_random_moments_keeps_every_game_that_it_said_was_saved():
    rng = random.Random(2)
    told = {}
    for _ in range(kills(4)):
        window = script(PLAYER)
        lines = window.stdout.readline()
        time.sleep(rng.random() / 4)
        assert window.poll() is None
        window.kill()
        told |= dict(map(int, line.split()) for line in (lines + window.communicate()[0]).splitlines())
        assert not load_preferences().trouble
    (recorded,) = Scores().sets()  # each window went on with the same set
    games = Scores().recent(1000)[::-1]
    assert (recorded.conditions, recorded.begun) == (SMALL, len(games))
    for number, score in told.items():
        assert rerun(Scores().replay(games[number].id)).score(0) == games[number].score == score


SAVER = """
import itertools, sys
from boards import played
from game.scores.saving import Saver, set_session
from game.scores.store import Scores
from game.snake.settings import Snake
from game.session.conditions import Conditions
scores = Scores()
conditions = Conditions.measured(Snake("6x5"), "normal")
for seed in itertools.count():
    game = scores.begin(scores.person(sys.argv[1]), "line", conditions, seed)
    scores.finish(game, played(conditions.settings, seed, "dodger"), 0)
    print(game, flush=True)
"""


def test_two_programs_save_at_once_and_killing_them_loses_no_finished_game():
    played(Snake("6x5"), 0, "dodger")  # compiled once, here
    rng = random.Random(1)
    told = []
    for _ in range(kills(6) // 2):
        savers = [script(SAVER, name) for name in ("Ana", "Bo")]
        told += [saver.stdout.readline().strip() for saver in savers]
        for saver in savers:
            time.sleep(rng.random() / 10)
            saver.kill()
            told += saver.communicate()[0].split()
    saved = {game.id: game for game in Scores().recent(10**6)}
    assert len(told) >= 6
    for game in told:
        assert rerun(Scores().replay(game)).score(0) == saved[game].score


SAVES_EVERYTHING = """
import itertools, sys
import gymnasium
from fixtures import win_first_rung
from ai.envs import Watched
from ai.envs.watching import live_run
from game.bomberman.arenas import ARENAS
from game.scores.store import Scores
from game.ui.screens.editor import library
from game.ui.screens.editor.sketch import Sketch
live_run.WRITE_EVERY = 0
live_run.WRITING_SHARE = float("inf")
live_run.FEWEST_EPISODES = 1
environments = Watched(gymnasium.make_vec("FuseFang/Snake-v0", 4, size="6x5"), sys.argv[1])
environments.reset(seed=0)
for number, arena in enumerate(itertools.cycle(ARENAS.shipped.values())):
    win_first_rung(Scores(), f"{sys.argv[1]} {number}")
    for _ in range(8):
        environments.step([0] * 4)
        library.save(Sketch(ARENAS, arena), library.path_for(ARENAS, "Mine"))
    print(number, flush=True)
"""


def test_a_kill_leaves_a_whole_map_the_stars_that_were_won_and_a_watched_run_that_opens():
    rng = random.Random(3)
    for kill in range(kills(1)):
        name = f"killed-{kill}"
        process = script(SAVES_EVERYTHING, name)
        lines = process.stdout.readline()
        time.sleep(rng.random() / 4)
        assert process.poll() is None
        process.kill()
        assert all(stars_of(Scores(), f"{name} {number}") for number in (lines + process.communicate()[0]).split())
        (saved,) = saved_maps(ARENAS)
        assert saved.rows in [arena.rows for arena in ARENAS.shipped.values()]
        run = find_run(name)
        assert "killed" in run.status().reason
        assert read_metrics(run.metrics)["games"][-1] > 0
        assert {rerun(load_replay(path)).over for path in run.folder.glob("games/*.ffreplay")} == {True}


DIES_AS_IT_WRITES = """
import itertools, os, sys
from specimens import finish_long_commands
writes = itertools.count()
os.fsync = lambda file: next(writes) == int(sys.argv[1]) and os._exit(9)
finish_long_commands()
"""


def results_of_long_commands(folder):
    """All that must not depend on a kill."""
    table = finish_long_commands()["table"]
    with (folder / "sweep/runs.csv").open(encoding="utf-8-sig") as file:
        runs = [row | {"seconds": None} for row in csv.DictReader(file)]
    return outcome(find_run("taught")), runs, (folder / "sweep/curves.csv").read_bytes(), table


def test_imitation_a_sweep_and_a_tournament_go_on_after_a_kill_to_the_same_results(saves, tmp_path, monkeypatch):
    record_games_to_imitate()
    start = shutil.copytree(saves, tmp_path / "start")
    writes = []
    monkeypatch.setattr(os, "fsync", writes.append)
    expected = results_of_long_commands(saves)
    for write in random.Random(4).choices(range(len(writes)), k=kills(1)):
        shutil.rmtree(saves)
        shutil.copytree(start, saves)
        with script(DIES_AS_IT_WRITES, write) as process:
            assert process.wait() == 9
        assert results_of_long_commands(saves) == expected
