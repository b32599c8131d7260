"""Every sound is synthesised here. With no sound device, all is silent."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pygame

SAMPLE_RATE = 44_100
Wave = np.ndarray[Any, np.dtype[np.float64]]


def _tone(start: float, end: float, seconds: float, loudness: float = 0.4) -> Wave:
    """A gliding note with a little of its octave, fading out."""
    share = np.linspace(0, 1, int(SAMPLE_RATE * seconds))
    phase = np.cumsum(start * (end / start) ** share) * 2 * np.pi / SAMPLE_RATE
    return loudness * (np.sin(phase) + 0.25 * np.sin(2 * phase)) * np.minimum(share * 40, 1) * (1 - share) ** 1.5


def _tune(*notes: float, each: float) -> Wave:
    *run_up, last = notes
    return np.concatenate([*(_tone(note, note, each) for note in run_up), _tone(last, last, 2.5 * each)])


def _blast() -> Wave:
    thump = _tone(130, 34, 0.5, 0.55)
    rumble = np.convolve(np.random.default_rng(1).normal(size=len(thump)), np.hanning(48) / 24, "same")
    return thump + 1.3 * rumble * np.linspace(1, 0, len(thump)) ** 3


SOUNDS: dict[str, Callable[[], Wave]] = {
    "move": lambda: _tone(620, 700, 0.035, 0.15),
    "press": lambda: _tone(520, 880, 0.07, 0.25),
    "count": lambda: _tone(440, 440, 0.14),
    "go": lambda: _tone(880, 880, 0.32),
    "place": lambda: _tone(260, 150, 0.09),
    "kick": lambda: _tone(180, 420, 0.08),
    "blast": _blast,
    "wall": lambda: _tone(95, 55, 0.16, 0.6),
    "warning": lambda: _tune(740, 554, 740, 554, each=0.12),
    "item": lambda: _tune(660, 880, 1175, each=0.05),
    "eat": lambda: _tone(420, 840, 0.08),
    "golden": lambda: _tune(784, 988, 1175, 1568, each=0.045),
    "die": lambda: _tone(520, 70, 0.5),
    "win": lambda: _tune(523, 659, 784, 1047, each=0.11),
    "fanfare": lambda: np.concatenate([_tune(523, 523, 523, 659, each=0.09), _tune(587, 659, 784, 1047, each=0.12)]),
    "star": lambda: _tune(1319, 1760, each=0.05),
    "lose": lambda: _tune(392, 349, 294, each=0.16),
}


@functools.cache
def samples(name: str) -> bytes:
    return (np.clip(SOUNDS[name](), -1, 1) * 32_000).astype(np.int16).tobytes()


class Speaker:
    def __init__(self) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] = {}

    def open(self) -> None:
        try:
            pygame.mixer.init(SAMPLE_RATE, -16, 1, 512, allowedchanges=0)
        except pygame.error:
            return
        self._sounds = {name: pygame.mixer.Sound(buffer=samples(name)) for name in SOUNDS}

    def play(self, name: str, volume: float) -> None:
        if sound := self._sounds.get(name):
            sound.set_volume(volume)
            sound.play()
