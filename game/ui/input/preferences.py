"""`settings.json`: keys, volume and the window."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import pygame

from game.options.errors import UserError
from game.storage.folders import saves
from game.storage.formats import Format, reading_json
from game.storage.names import tidy_name
from game.storage.writing import write_json

FORMAT = Format("settings file")
SMALLEST_WINDOW = (960, 600)
LONGEST_SIDE = 8192
SCANCODES = 512  # SDL_NUM_SCANCODES
CONTROLS = ("up", "left", "down", "right", "bomb", "wait")
_KEYS = (
    ("W", "A", "S", "D", "SPACE", "Q"),
    ("UP", "LEFT", "DOWN", "RIGHT", "RETURN", "RSHIFT"),
    ("I", "J", "K", "L", "O", "U"),
    ("KP_8", "KP_4", "KP_5", "KP_6", "KP_0", "KP_7"),
)


def default_keys() -> list[dict[str, int]]:
    """Scancodes, which go by position: WASD is the same four keys on AZERTY or Dvorak."""
    return [
        {control: getattr(pygame, f"KSCAN_{key}") for control, key in zip(CONTROLS, keys, strict=True)}
        for keys in _KEYS
    ]


@dataclass
class Preferences:
    name: str = "Player"
    volume: float = 0.6
    full_screen: bool = False
    reduced_motion: bool = False
    toured: bool = False  # the viewer's tour has been seen or skipped
    window: tuple[int, int] = (1280, 800)
    keys: list[dict[str, int]] = field(default_factory=default_keys)

    def __post_init__(self) -> None:
        self.name = tidy_name(self.name)
        self.volume = min(1.0, max(0.0, float(self.volume)))
        width, height = self.window
        self.window = (
            min(max(int(width), SMALLEST_WINDOW[0]), LONGEST_SIDE),
            min(max(int(height), SMALLEST_WINDOW[1]), LONGEST_SIDE),
        )
        self.keys = [
            {control: int(self.keys[person][control]) % SCANCODES for control in CONTROLS}
            for person in range(len(_KEYS))
        ]
        self.trouble = ""  # why the file could not be read; it is then never written
        self._saved = asdict(self)  # as this window last read or saved them

    def bind(self, person: int, control: str, scancode: int) -> None:
        """Whatever had that key gets this control's old one, so no key does two things."""
        for keys in self.keys:
            for other, code in keys.items():
                if code == scancode:
                    keys[other] = self.keys[person][control]
        self.keys[person][control] = scancode

    def _apply_changes(self, stored: "Preferences") -> None:
        for name, value in asdict(self).items():
            if name != "keys" and value != self._saved[name]:
                setattr(stored, name, value)
        for person, keys in enumerate(self.keys):
            for control, scancode in keys.items():
                if scancode != self._saved["keys"][person][control]:
                    stored.bind(person, control, scancode)

    def save(self) -> None:
        """Puts what was changed here over what is on disk, where another window may have changed something else."""
        if self.trouble:
            return
        if not _path().exists():
            _write(self)
        elif asdict(self) != self._saved:
            stored = _read()
            self._apply_changes(stored)
            _write(stored)
        self._saved = asdict(self)


def _path() -> Path:
    return saves() / "settings.json"


def _read() -> Preferences:
    with reading_json(_path(), FORMAT) as stored:
        return Preferences(**stored["settings"])


def _write(preferences: Preferences) -> None:
    write_json(_path(), FORMAT.stamp() | {"settings": asdict(preferences)})


def load_preferences() -> Preferences:
    defaults = Preferences()
    try:
        if _path().exists():
            return _read()
    except (UserError, OSError) as error:
        defaults.trouble = f"{error} Default settings are in use, and changes are not saved until it is moved away."
    return defaults
