"""`settings.json`: keys, volume and the window."""

from dataclasses import asdict, dataclass, field

import pygame

from game.options.errors import UserError
from game.storage.folders import saves
from game.storage.formats import Format, reading_json
from game.storage.names import tidy_name
from game.storage.writing import write_json

FORMAT = Format("settings file")
SMALLEST_WINDOW = (960, 600)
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
    window: tuple[int, int] = (1280, 800)
    keys: list[dict[str, int]] = field(default_factory=default_keys)

    def __post_init__(self) -> None:
        self.name, self.volume = tidy_name(self.name), min(1.0, max(0.0, float(self.volume)))
        width, height = (
            min(max(int(side), least), 8192) for side, least in zip(self.window, SMALLEST_WINDOW, strict=True)
        )
        self.window = (width, height)
        self.keys = [
            {control: int(self.keys[person][control]) % 512 for control in CONTROLS} for person in range(len(_KEYS))
        ]
        self.trouble = ""  # why the file could not be read; it is then never written

    def bind(self, person: int, control: str, scancode: int) -> None:
        """Whatever had that key gets this control's old one, so no key does two things."""
        for keys in self.keys:
            for other, code in keys.items():
                if code == scancode:
                    keys[other] = self.keys[person][control]
        self.keys[person][control] = scancode

    def save(self) -> None:
        if not self.trouble:
            write_json(saves() / "settings.json", FORMAT.stamp() | {"settings": asdict(self)})


def load_preferences() -> Preferences:
    path, defaults = saves() / "settings.json", Preferences()
    try:
        if path.exists():
            with reading_json(path, FORMAT) as stored:
                return Preferences(**stored["settings"])
    except (UserError, OSError) as error:
        defaults.trouble = f"{error} Default settings are in use, and changes are not saved until it is moved away."
    return defaults
