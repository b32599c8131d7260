import os
import signal

import pygame
import pytest

from ai.bench import frames
from ai.cli import training
from game.scores.store import Scores
from game.ui.window import Window

from commands import eventually, run, spawn
from driver import Person

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals")


@pytest.fixture
def hang_up_handler():
    """Lets a test set it, whatever the tests were started under."""
    before = signal.getsignal(signal.SIGHUP)
    yield lambda handler: signal.signal(signal.SIGHUP, handler)
    signal.signal(signal.SIGHUP, before)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_a_command_and_a_second_one_lets_it_clean_up(name, monkeypatch, hang_up_handler):
    hang_up_handler(signal.SIG_DFL)
    number = getattr(signal, name)
    done = []

    def signalled():
        try:
            signal.raise_signal(number)
            done.append("went on")
        finally:
            signal.raise_signal(number)
            done.append("cleaned up")

    monkeypatch.setattr(training, "all_runs", signalled)
    assert run("runs") == (128 + number, "", "")
    assert done == ["cleaned up"]
    assert signal.getsignal(number) == signal.SIG_DFL


def test_under_nohup_a_closed_terminal_ends_nothing(monkeypatch, hang_up_handler):
    hang_up_handler(signal.SIG_IGN)
    monkeypatch.setattr(training, "all_runs", lambda: signal.raise_signal(signal.SIGHUP) or [])
    assert run("runs")[0] == 0


class PersonAt(Person):
    """At a window that a command has opened."""

    def __init__(self, window):
        self.window = window
        self.settle()


def test_closing_the_terminal_keeps_the_baseline_game_that_was_being_played(monkeypatch, hang_up_handler):
    hang_up_handler(signal.SIG_DFL)

    def play_a_turn_then_hang_up(window):
        person = PersonAt(window)
        person.click("Begin")
        person.click("start")
        person.press("down")
        person.until(lambda: person.screen.session.match.turn > 0)
        signal.raise_signal(signal.SIGHUP)

    monkeypatch.setattr(Window, "run", play_a_turn_then_hang_up)
    assert run("baseline record bomberman --name Ana")[0] == 128 + signal.SIGHUP
    (game,) = Scores().recent(2)
    assert len(Scores().replay(game.id).actions) > 0  # a game that is cut off has no replay


def test_closing_the_benchmarks_window_ends_the_benchmark():
    with pytest.raises(KeyboardInterrupt), frames.bench_window() as window:
        pygame.event.post(pygame.Event(pygame.QUIT))
        frames.show(window, 30)


def is_running(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


def test_ending_eval_ends_a_bot_that_loops(tmp_path):
    marker = tmp_path / "pid"
    bot = tmp_path / "looping.py"
    bot.write_text(
        "import os, pathlib\n"
        "def act(*_):\n"
        f"    pathlib.Path({str(marker)!r}).write_text(str(os.getpid()))\n"
        "    while True: pass\n"
    )
    process = spawn("eval snake --games 1000 --player", bot)
    bot_process = int(eventually(lambda: marker.exists() and marker.read_text()))
    process.terminate()
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 128 + signal.SIGTERM
    eventually(lambda: not is_running(bot_process))
