"""Seeded random events across all screens. MONKEY_EVENTS=100000 makes a long run."""

import contextlib
import itertools
import os
import random

import pygame

from ai.training import launcher

from driver import key_event
from fixtures import WAYS, go_to

EVENTS = int(os.environ.get("MONKEY_EVENTS", "3000"))
NAMED = "up down left right enter enter space esc tab backspace f1 del pagedown"
KEYS = [*"abcdehlnprstvwx.,+-", *NAMED.split()]
SIZES = [(960, 600), (1280, 800), (1000, 1100), (1700, 620)]


def random_events(chance, window):
    kind = chance.random()
    if kind < 0.5:
        name = chance.choice(KEYS)
        return [
            key_event(pygame.KEYDOWN, name, mod=chance.choice([0, 0, 0, pygame.KMOD_LSHIFT])),
            key_event(pygame.KEYUP, name),
        ]
    if kind < 0.8:
        spot = chance.choice(window.ui.spots).box.at(chance.random(), 0.5)
        place = (
            tuple(part * window.ui.canvas.scale for part in spot)
            if kind < 0.72
            else [chance.randrange(side) for side in window.native.size]
        )
        button = chance.choice([1, 1, 1, 2, 3])
        kinds = chance.choice(
            [[pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP], [pygame.MOUSEBUTTONDOWN], [pygame.MOUSEMOTION]]
        )
        return [pygame.Event(kind, pos=place, button=button) for kind in kinds]
    if kind < 0.995:
        pad = {"instance_id": chance.randrange(3)}
        return [
            chance.choice(
                [
                    pygame.Event(
                        chance.choice([pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP]),
                        button=chance.randrange(15),
                        **pad,
                    ),
                    pygame.Event(
                        pygame.CONTROLLERAXISMOTION,
                        axis=chance.randrange(6),
                        value=chance.randint(-32768, 32767),
                        **pad,
                    ),
                    pygame.Event(pygame.MOUSEWHEEL, y=chance.randint(-3, 3)),
                    pygame.Event(pygame.TEXTINPUT, text=chance.choice(["7", "é", "../", "=", " ", "名", "x" * 30])),
                ]
            )
        ]
    window.native.size = chance.choice(SIZES)
    return [pygame.Event(chance.choice([pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED]), instance_id=0)]


def test_no_sequence_of_events_breaks_the_window(furnished, person, monkeypatch):
    # No trainers and no videos: each would take the machine for a minute.
    monkeypatch.setattr(launcher.subprocess, "Popen", lambda *words, **settings: open("/no/process/today"))  # noqa: SIM115
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", "ffmpeg")
    chance, visited, window = random.Random(int(os.environ.get("MONKEY_SEED", "0"))), set(), person.window
    starts = itertools.cycle(WAYS)
    for count in range(EVENTS):
        if count % (EVENTS // len(WAYS) if EVENTS < 10_000 else 150) == 0:
            with contextlib.suppress(AssertionError):  # what lies on the way may have been renamed or removed
                go_to(person, next(starts))
        visited.add(person.where)
        for event in random_events(chance, window):
            pygame.event.post(event)
        window.frame(chance.choice([0.016, 0.1]))
        person.until(lambda: not person.busy, each=0)
    assert len(visited) >= 17, visited
    assert visited >= {"Home", "Play", "Lobby", "Train", "Baselines", "Replays", "SettingsScreen", "Watch"}
    assert visited >= {"Compare", "Record", "RunForm", "SideBySide", "ReplayScreen", "Briefing", "Keyboard"}
