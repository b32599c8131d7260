"""Which keys and gamepads belong to which person."""

import pygame

from game.ui.input.gamepads import PAD
from game.ui.input.preferences import CONTROLS, Preferences

_PAD_CONTROLS = {"A": "bomb", "B": "wait"}
_SHORT = {
    "UP": "↑",
    "DOWN": "↓",
    "LEFT": "←",
    "RIGHT": "→",
    "RETURN": "Enter",
    "RSHIFT": "R Shift",
    "LSHIFT": "L Shift",
}
_NAMES = {getattr(pygame, name): name.removeprefix("KSCAN_") for name in dir(pygame) if name.startswith("KSCAN_")}


def key_name(scancode: int) -> str:
    """As on a US keyboard."""
    name = _NAMES.get(scancode, f"Key {scancode}")
    return _SHORT.get(name) or name.replace("KP_", "Num ").replace("KP", "Num ").title()


def control_of(event: pygame.Event, preferences: Preferences, people: int) -> tuple[int, str, bool] | None:
    """The person, the control and whether it went down. Someone playing alone has two sets of keys and every pad."""
    alone = people == 1
    if event.type == PAD:
        control = _PAD_CONTROLS.get(event.name, event.name)
        person = 0 if alone else event.pad
        if control in CONTROLS and person < people:
            return person, control, event.down
    elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
        for person, keys in enumerate(preferences.keys[: 2 if alone else people]):
            for control, scancode in keys.items():
                if scancode == event.scancode:
                    return 0 if alone else person, control, event.type == pygame.KEYDOWN
    return None


def control_names(preferences: Preferences, person: int, device: str) -> dict[str, str]:
    """What to press to move, to bomb and to wait."""
    keys = {control: key_name(code) for control, code in preferences.keys[person].items()}
    moves = " ".join(keys[control] for control in CONTROLS[:4])
    if moves.count("Num ") == 4:
        moves = "Num " + moves.replace("Num ", "")
    return {
        "keyboard": {"move": moves, "bomb": keys["bomb"], "wait": keys["wait"]},
        "gamepad": {"move": "Stick or cross"} | {control: button for button, control in _PAD_CONTROLS.items()},
        "mouse": {"move": "Mouse", "bomb": "right click", "wait": "middle click"},
    }[device]


def describe_controls(
    preferences: Preferences, person: int, actions: tuple[str, ...], waits: bool, device: str = "keyboard"
) -> str:
    """`waits` is whether the game goes turn by turn, so that waiting needs a control."""
    names = control_names(preferences, person, device)
    others = [control for control in (("bomb", "wait") if waits else ("bomb",)) if control in actions]
    return ", ".join([names["move"], *(f"{names[control]} {control}s" for control in others)])
