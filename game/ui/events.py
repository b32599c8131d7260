"""Turns keys, clicks and gamepad presses into what the spots and commands of the last frame said they do."""

from collections.abc import Sequence

import pygame

from game.ui.focus import DIRECTIONS, Ui
from game.ui.gamepads import PAD
from game.ui.screen import Command

_KEYS = {
    pygame.K_UP: "up", pygame.K_DOWN: "down", pygame.K_LEFT: "left", pygame.K_RIGHT: "right", pygame.K_TAB: "Tab",
    pygame.K_RETURN: "Enter", pygame.K_KP_ENTER: "Enter", pygame.K_ESCAPE: "Esc", pygame.K_SPACE: "Space",
    pygame.K_BACKSPACE: "\b", pygame.K_DELETE: "Del", pygame.K_F1: "F1", pygame.K_F11: "F11",
    pygame.K_PAGEUP: "PgUp", pygame.K_PAGEDOWN: "PgDn",
}  # fmt: skip
_PAD_KEYS = {"A": "Enter", "B": "Esc", "Start": "Esc", "Y": "F1"}
_SAME_KEY = {"=": "+", "-": "−"}
REPEATING = {*DIRECTIONS, "\b", ".", ",", "PgUp", "PgDn"}


def key_of(event: pygame.Event) -> str:
    """The keycap that a key or gamepad press stands for; empty for any other event."""
    if event.type == PAD and event.down:
        return _PAD_KEYS.get(event.name, event.name)
    if event.type != pygame.KEYDOWN:
        return ""
    typed = event.unicode.upper()
    return _KEYS.get(event.key) or _SAME_KEY.get(typed, typed)


def press_key(ui: Ui, commands: Sequence[Command], key: str, from_pad: bool) -> str:
    """Returns the sound to make, "again" if the key must be tried on the next frame, or "" if it did nothing."""
    spot = ui.named(ui.focus.name)
    if spot and spot.edit and (len(key) == 1 or key == "Space"):
        if key == "\b":
            spot.edit(key)
        return "move" * (key == "\b")  # other letters come as text
    presses_spot = spot and spot.press and key in ("Enter", "Space")
    for command in commands:
        if command.key == key and not (presses_spot and from_pad):
            command.run()
            return "press"
    if spot and spot.press and presses_spot:
        spot.press()
        return "press"
    if spot and spot.adjust and key in ("left", "right"):
        spot.adjust(DIRECTIONS[key][0])
    elif key in DIRECTIONS:
        return "again" if ui.move(key) else "move"
    elif key == "Tab":
        ui.cycle(-1 if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1)
    elif key in ("PgUp", "PgDn") and ui.scrolls:
        ui.scrolls[-1].move(ui.scrolls[-1].shown * (1 if key == "PgDn" else -1))
    else:
        return ""
    return "move"


def use_pointer(ui: Ui, event: pygame.Event) -> str:
    """`ui.pointer` is already where the event happened. Returns the sound to make, if any."""
    if event.type == pygame.MOUSEWHEEL:
        for scroll in ui.scrolls:
            scroll.move(-event.y * scroll.box.has(ui.pointer))
        return ""
    if event.type == pygame.MOUSEBUTTONUP:
        ui.focus.dragged = None
    clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
    spot = ui.under(ui.pointer) if clicked else ui.named(ui.focus.dragged)
    if spot is None:
        return ""
    ui.focus_on(spot)
    ui.focus.dragged = spot.name if spot.drags else None
    if spot.point:
        spot.point(min(max((ui.pointer[0] - spot.box.x) / spot.box.w, 0), 1))
    elif spot.press:
        spot.press()
    return "press" * clicked
