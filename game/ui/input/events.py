"""Turns keys, clicks and gamepad presses into what the spots and commands of the last frame said they do."""

import string
from collections.abc import Sequence

import pygame

from game.ui.input.gamepads import PAD
from game.ui.toolkit.focus import BACKSPACE, DIRECTIONS, Ui
from game.ui.toolkit.screen import Command

_KEYS = {
    pygame.K_UP: "up", pygame.K_DOWN: "down", pygame.K_LEFT: "left", pygame.K_RIGHT: "right", pygame.K_TAB: "Tab",
    pygame.K_RETURN: "Enter", pygame.K_KP_ENTER: "Enter", pygame.K_ESCAPE: "Esc", pygame.K_SPACE: "Space",
    pygame.K_BACKSPACE: BACKSPACE, pygame.K_DELETE: "Del", pygame.K_F1: "F1", pygame.K_F11: "F11",
    pygame.K_PAGEUP: "PgUp", pygame.K_PAGEDOWN: "PgDn",
}  # fmt: skip
_PAD_KEYS = {"A": "Enter", "B": "Esc", "Start": "Esc", "X": BACKSPACE, "Y": "F1", "LB": "PgUp", "RB": "PgDn"}
_SAME_KEY = {"=": "+", "-": "−"}
_US_LAYOUT = {getattr(pygame, f"KSCAN_{letter}"): letter for letter in string.ascii_uppercase} | {
    pygame.KSCAN_PERIOD: ".", pygame.KSCAN_COMMA: ",", pygame.KSCAN_MINUS: "-", pygame.KSCAN_EQUALS: "=",
}  # fmt: skip
_COMMAND_CHARACTERS = {*_US_LAYOUT.values(), "+"}
# Latin layouts that the US one would mislead: AZERTY's full stop is a shifted ";", and Dvorak has a Q of its own.
_LATIN_EXCEPTIONS = {(";", pygame.KSCAN_COMMA): ".", ("'", pygame.KSCAN_Q): "'"}
POINTING = {f"point {name}": way for name, way in DIRECTIONS.items()}
REPEATING = {*DIRECTIONS, *POINTING, BACKSPACE, ".", ",", "PgUp", "PgDn"}
POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
POINTER_STEP = 5  # units, for a press
POINTER_REPEAT_STEP = 16
AGAIN = "again"


def _character(event: pygame.Event) -> str:
    """What the key types. In a layout with no Latin letters, such as Russian, what it types on a US keyboard."""
    typed = event.unicode.upper()
    if typed in _COMMAND_CHARACTERS or event.mod & pygame.KMOD_CTRL:
        return typed
    return _LATIN_EXCEPTIONS.get((typed, event.scancode)) or _US_LAYOUT.get(event.scancode, typed)


def key_of(event: pygame.Event) -> str:
    """The keycap that a key or gamepad press stands for; empty for any other event."""
    if event.type == PAD and event.down:
        return _PAD_KEYS.get(event.name, event.name)
    if event.type != pygame.KEYDOWN:
        return ""
    typed = _character(event)
    key = _KEYS.get(event.key) or _SAME_KEY.get(typed, typed)
    return f"point {key}" if key in DIRECTIONS and event.mod & pygame.KMOD_SHIFT else key


def press_key(ui: Ui, commands: Sequence[Command], key: str, from_pad: bool) -> str:
    """Returns the sound to make, `AGAIN` if the key must be tried on the next frame, or "" if it did nothing."""
    spot = ui.focused
    if spot and spot.entry and key == "Enter" and from_pad:
        ui.open_keyboard(spot.entry)
        return "press"
    if spot and spot.entry and (len(key) == 1 or key == "Space"):
        return type_text(ui, key) if key == BACKSPACE else ""  # letters come as text
    press = spot.press if spot and key in ("Enter", "Space") else None
    run = next((command.run for command in commands if command.key == key), None)
    act = (press or run) if from_pad else (run or press)
    if act:
        act()
        return "press"
    if spot and spot.adjust and key in ("left", "right"):
        spot.adjust(DIRECTIONS[key][0])
    elif key in DIRECTIONS:
        return AGAIN if ui.move(key) else "move"
    elif key == "Tab":
        ui.cycle(-1 if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1)
    elif key in ("PgUp", "PgDn") and ui.scrolls:
        ui.scrolls[-1].move(ui.scrolls[-1].shown * (1 if key == "PgDn" else -1))
    else:
        return ""
    return "move"


def type_text(ui: Ui, typed: str) -> str:
    """Into the text field that has the focus, if one has. Returns the sound to make, if any."""
    if not (ui.focused and (entry := ui.focused.entry)):
        return ""
    replacing = ui.focus.text_selected
    ui.focus.text_selected = False
    entry.change(entry.after(typed, replacing))
    return "move"


def nudge_pointer(ui: Ui, key: str, repeated: bool) -> None:
    """For reading charts and heatmaps without a mouse."""
    box = ui.canvas.box.inset(2)
    step = POINTER_REPEAT_STEP if repeated else POINTER_STEP
    x, y = ui.pointer if min(ui.pointer) >= 0 else box.centre
    dx, dy = POINTING[key]
    ui.pointer = min(max(x + dx * step, box.x), box.right), min(max(y + dy * step, box.y), box.bottom)


def use_pointer(ui: Ui, event: pygame.Event) -> str:
    """`ui.pointer` is already where the event happened. Returns the sound to make, if any."""
    if event.type == pygame.MOUSEWHEEL:
        for scroll in ui.scrolls:
            if scroll.box.has(ui.pointer):
                scroll.move(-event.y)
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
        spot.point(spot.box.along(ui.pointer))
    elif spot.press:
        spot.press()
    return "press" if clicked else ""
