"""Uses the real window as a person would: by events."""

import time

import pygame

from ai.viewer.services import TrainingServices
from game.ui.launch import prepare_window
from game.ui.screens.home import Home
from game.ui.screens.play import quick_game

_NAMED = {"enter": "RETURN", "esc": "ESCAPE", ".": "PERIOD", ",": "COMMA", "-": "MINUS", "+": "EQUALS", "del": "DELETE"}


def key_event(kind, name, **changes):
    code = _NAMED.get(name, name.upper())
    key = getattr(pygame, f"K_{code}", None) or getattr(pygame, f"K_{code.lower()}")
    typed = name if len(name) == 1 else {"space": " "}.get(name, "")
    return pygame.Event(
        kind, {"key": key, "scancode": getattr(pygame, f"KSCAN_{code}"), "unicode": typed, "mod": 0} | changes
    )


class NotOffered(Exception):
    """The screen has no such control."""


class Person:
    def __init__(self):
        self.window = prepare_window(TrainingServices)
        pygame.event.clear()
        self.window.push(Home(self.window))
        self.settle()

    @property
    def screen(self):
        return self.window.top

    @property
    def where(self):
        return type(self.screen).__name__

    @property
    def busy(self):
        """Whether events or a job are still to be dealt with, or the top screen has yet to be drawn."""
        return self.window.inputs.waiting or self.where == "Waiting" or self.window.ui.focus is not self.screen.focus

    def settle(self):
        """Until the window has dealt with everything, without letting game time pass."""
        self.window.frame(0)
        self.until(lambda: not self.busy, each=0)
        self.window.draw()

    def until(self, condition, each=1 / 30, seconds=60):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, f"still waiting on {self.where}: {self.window.message}"
            self.window.frame(each)
            time.sleep(0.002)

    def wait(self, seconds, each=1 / 30):
        for _ in range(round(seconds / each)):
            self.window.frame(each)

    def catch_up(self):
        """Until the screen's background work has had its turn, and the result has been drawn."""
        if poller := getattr(self.screen, "poller", None):
            rounds = poller.rounds
            self.until(lambda: poller.wake() or poller.rounds > rounds + 1, each=0)
        if bots := getattr(self.screen, "bots", None):
            self.until(lambda: bots.is_complete, each=0)
        self.wait(0.6, each=0.1)

    def send(self, *events):
        for event in events:
            pygame.event.post(event)
        self.settle()

    def press(self, *names):
        for name in names:
            self.send(key_event(pygame.KEYDOWN, name), key_event(pygame.KEYUP, name))

    def type(self, text):
        self.send(pygame.Event(pygame.TEXTINPUT, text=text))

    def pixel(self, point):
        return tuple(round(part * self.window.ui.canvas.scale) for part in point)

    def point_at(self, point):
        self.send(pygame.Event(pygame.MOUSEMOTION, pos=self.pixel(point), rel=(0, 0), buttons=(0, 0, 0)))

    def mouse(self, point, *kinds, button=pygame.BUTTON_LEFT):
        kinds = kinds or (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
        self.send(*(pygame.Event(kind, pos=self.pixel(point), button=button) for kind in kinds))

    def click(self, name, across=0.5):
        spot = self.window.ui.named(name)
        if spot is None:
            raise NotOffered(f"no {name!r} among {[spot.name for spot in self.window.ui.spots]}")
        self.mouse(spot.box.at(across, 0.5))

    def answer(self, label):
        self.click(f"answer {[answer.label for answer in self.screen.answers].index(label)}")

    def pad(self, *buttons, instance=0):
        for name in buttons:
            button = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
            kinds = (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP)
            self.send(*(pygame.Event(kind, instance_id=instance, button=button) for kind in kinds))

    def open(self, build):
        self.window.open("", lambda: build(self.window))
        self.settle()
        return self.screen

    def start_game(self, kind, names, **asked):
        play = self.open(lambda window: quick_game(window, kind, asked, names, seed=1))
        self.until(lambda: play.countdown <= 0 or play.update(1 / 30), each=0)
        self.window.draw()
        return play

    def set_off(self):
        """Presses a direction that starts the snake, whichever way it lies."""
        for way in ("right", "up", "left", "down"):
            if self.screen.loop.missing_orders():
                self.press(way)

    def picture(self):
        return pygame.image.tobytes(self.window.native.get_surface(), "RGB")

    def finish_game(self):
        self.until(lambda: self.where == "Result", each=0.1)
        self.wait(0.4)
