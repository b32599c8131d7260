"""A signal ends the window as quitting does."""

import signal

import pygame
import pytest

from ai.viewer.services import TrainingServices
from game.scores.saving import set_session
from game.scores.store import Scores
from game.ui.launch import STOP_SIGNALS, run_window
from game.ui.screens.play import Play

from driver import key_event
from fixtures import SMALL


class Stopped(BaseException):
    pass


def raise_stopped(number, frame):
    raise Stopped


@pytest.mark.parametrize("number", STOP_SIGNALS)
def test_a_signal_in_mid_game_saves_a_baseline_game_and_then_has_its_usual_effect(number):
    scores = Scores()
    recorded = scores.open_set(scores.person("Ana"), "novice", SMALL, 3)
    ways = iter(["up", "right"] * 10)

    class Signalled(Play):
        def update(self, seconds):
            self.countdown = 0
            way = next(ways)  # one of them may be the way back, which is ignored
            pygame.event.post(key_event(pygame.KEYDOWN, way))
            pygame.event.post(key_event(pygame.KEYUP, way))
            super().update(1)
            if self.session.match.turn:
                signal.raise_signal(number)

        def interrupt(self):
            """An earlier test's window may still report that it lost the focus."""

        def close(self):
            if number != signal.SIGINT:
                signal.raise_signal(number)  # closing a terminal sends two
            super().close()

    usual = signal.signal(number, raise_stopped)
    try:
        with pytest.raises(Stopped):
            run_window(TrainingServices, lambda window: Signalled(window, set_session(recorded), recorded))
    finally:
        signal.signal(number, usual)
    (game,) = scores.recent(5)
    assert len(scores.replay(game.id).actions) == 1
