import threading

import pygame
import pytest

from game.snake.settings import Snake
from game.ui.screens.replay_screen import ReplayScreen
from game.ui.toolkit.jobs import QUIET_RETRIES, Repeating, give_way, in_background, making_a_frame

from boards import played
from commands import eventually
from driver import key_event


def test_the_window_moves_and_answers_while_something_loads(person):
    loaded = threading.Event()
    opened = []
    person.window.wait_for("Loading", loaded.wait, opened.append)
    person.wait(0.5)
    before = person.picture()
    person.wait(0.3)
    assert person.picture() != before
    person.send(key_event(pygame.KEYDOWN, "esc"))
    loaded.set()
    person.wait(0.3)
    assert (person.where, opened) == ("Home", [])


def test_an_export_shows_how_far_it_is_and_leaves_nothing_if_it_is_cancelled(person, saves):
    person.open(lambda window: ReplayScreen(window, played(Snake(), 1).replay()))
    person.press("e")
    person.screen.answers[1].run()
    meter = person.screen.meter
    person.until(lambda: meter.share > 0)
    person.send(key_event(pygame.KEYDOWN, "esc"))
    eventually(lambda: not list((saves / "exports").iterdir()))
    assert meter.share < 0.9


def test_homes_bots_alone_are_redrawn_and_it_looks_as_if_everything_was(person):
    person.until(lambda: person.screen.demo)
    for _ in range(60):
        person.wait(0.2)
        moved = person.picture()
        person.window.draw()
        assert person.picture() == moved


def test_a_long_job_waits_while_a_frame_is_being_made():
    with making_a_frame():
        job = in_background(give_way)
        with pytest.raises(TimeoutError):
            job.result(0.05)
    assert job.result(60) is None


def test_polling_outlasts_a_file_that_cannot_be_read_and_says_so_only_while_it_lasts():
    locked = threading.Event()
    locked.set()

    def read():
        if locked.is_set():
            raise PermissionError(13, "Permission denied", "status.json")

    def finish_round(number):
        eventually(lambda: poller.wake() or poller.rounds >= number)

    poller = Repeating(read, rest=60)
    eventually(lambda: poller.rounds)
    poller.check()
    finish_round(QUIET_RETRIES + 1)
    with pytest.raises(PermissionError):
        poller.check()
    locked.clear()
    finish_round(poller.rounds + 2)
    poller.check()
    poller.stop()
