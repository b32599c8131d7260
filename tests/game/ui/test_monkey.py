"""Seeded random events across all screens. MONKEY_EVENTS=100000 makes a long run."""

import contextlib
import itertools
import os
import random
import string

import pygame

from ai.training import launcher
from game.ui.toolkit.screen import Screen

from driver import NotOffered, key_event
from fixtures import WAYS, go_to

EVENTS = int(os.environ.get("MONKEY_EVENTS", "2000"))
NAMED = "up down left right enter enter space esc tab backspace f1 del pagedown"
KEYS = [*string.ascii_lowercase, *".,+-", *NAMED.split()]
NEVER_AT_REST = {"WindowScreen", "PollingScreen", "GameScreen", "Waiting"}  # base classes, and one that passes
SIZES = [(960, 600), (1280, 800), (1000, 1100), (1700, 620)]


def screen_names(kind=Screen):
    """Of the classes that have been imported, which after a walk through `WAYS` are all of them."""
    kinds = [each for each in kind.__subclasses__() if each.__module__.startswith(("game.", "ai."))]
    return {each.__name__ for each in kinds}.union(*map(screen_names, kinds))


def key_press(rng):
    name = rng.choice(KEYS)
    modifier = rng.choice([0, 0, 0, pygame.KMOD_LSHIFT])
    return [key_event(pygame.KEYDOWN, name, mod=modifier), key_event(pygame.KEYUP, name)]


def mouse_use(rng, window, aimed):
    spot = rng.choice(window.ui.spots).box.at(rng.random(), 0.5)
    if aimed:
        place = tuple(part * window.ui.canvas.scale for part in spot)
    else:
        place = [rng.randrange(side) for side in window.native.size]
    button = rng.choice([1, 1, 1, 2, 3])
    kinds = rng.choice([[pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP], [pygame.MOUSEBUTTONDOWN], [pygame.MOUSEMOTION]])
    return [pygame.Event(kind, pos=place, button=button) for kind in kinds]


def other_input(rng):
    pad = rng.randrange(3)
    change = rng.choice([pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP])
    button = pygame.Event(change, button=rng.randrange(15), instance_id=pad)
    stick = pygame.Event(
        pygame.CONTROLLERAXISMOTION, axis=rng.randrange(6), value=rng.randint(-32768, 32767), instance_id=pad
    )
    wheel = pygame.Event(pygame.MOUSEWHEEL, y=rng.randint(-3, 3))
    text = pygame.Event(pygame.TEXTINPUT, text=rng.choice(["7", "é", "../", "=", " ", "名", "x" * 30]))
    return [rng.choice([button, stick, wheel, text])]


def random_events(rng, window):
    roll = rng.random()
    if roll < 0.5:
        return key_press(rng)
    if roll < 0.8:
        return mouse_use(rng, window, aimed=roll < 0.72)
    if roll < 0.995:
        return other_input(rng)
    window.native.size = rng.choice(SIZES)
    return [pygame.Event(rng.choice([pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED]), instance_id=0)]


def test_no_sequence_of_events_breaks_the_window(furnished, person, monkeypatch):
    # No trainers and no videos: each would take the machine for a minute.
    monkeypatch.setattr(launcher.subprocess, "Popen", lambda *words, **settings: open("/no/process/today"))  # noqa: SIM115
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", "ffmpeg")
    rng = random.Random(int(os.environ.get("MONKEY_SEED", "0")))
    visited = set()
    window = person.window
    events_a_visit = min(EVENTS // len(WAYS), 150)
    for way in itertools.islice(itertools.cycle(WAYS), EVENTS // events_a_visit):
        with contextlib.suppress(NotOffered):  # what lies on the way may have been renamed or removed
            go_to(person, way)
        for _ in range(events_a_visit):
            visited.add(person.where)
            for event in random_events(rng, window):
                pygame.event.post(event)
            window.frame(rng.choice([0.016, 0.1]))
            person.until(lambda: not person.busy, each=0)
    assert screen_names() - NEVER_AT_REST - visited == set()
