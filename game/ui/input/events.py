"""Turns keys, clicks and gamepad presses into what the spots and commands of the last frame said they do."""

from collections.abc import Sequence

import pygame

from game.ui.input.gamepads import PAD
from game.ui.toolkit.focus import DIRECTIONS, RUB_OUT, Ui
from game.ui.toolkit.screen import Command

_KEYS = {
    pygame.K_UP: "up", pygame.K_DOWN: "down", pygame.K_LEFT: "left", pygame.K_RIGHT: "right", pygame.K_TAB: "Tab",
    pygame.K_RETURN: "Enter", pygame.K_KP_ENTER: "Enter", pygame.K_ESCAPE: "Esc", pygame.K_SPACE: "Space",
    pygame.K_BACKSPACE: RUB_OUT, pygame.K_DELETE: "Del", pygame.K_F1: "F1", pygame.K_F11: "F11",
    pygame.K_PAGEUP: "PgUp", pygame.K_PAGEDOWN: "PgDn",
}  # fmt: skip
_PAD_KEYS = {"A": "Enter", "B": "Esc", "Start": "Esc", "X": RUB_OUT, "Y": "F1", "LB": "PgUp", "RB": "PgDn"}
_SAME_KEY = {"=": "+", "-": "−"}
POINTING = {f"point {name}": way for name, way in DIRECTIONS.items()}
REPEATING = {*DIRECTIONS, *POINTING, RUB_OUT, ".", ",", "PgUp", "PgDn"}
POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
NUDGE, GLIDE = 5, 16  # units that the pointer moves for a press, and for each repeat of it
AGAIN = "again"


def key_of(event: pygame.Event) -> str:
    """The keycap that a key or gamepad press stands for; empty for any other event."""
    if event.type == PAD and event.down:
        return _PAD_KEYS.get(event.name, event.name)
    if event.type != pygame.KEYDOWN:
        return ""
    typed = event.unicode.upper()
    key = _KEYS.get(event.key) or _SAME_KEY.get(typed, typed)
    return f"point {key}" if key in DIRECTIONS and event.mod & pygame.KMOD_SHIFT else key


def press_key(ui: Ui, commands: Sequence[Command], key: str, from_pad: bool) -> str:
    """Returns the sound to make, `AGAIN` if the key must be tried on the next frame, or "" if it did nothing."""
    spot = ui.focused
    if spot and spot.entry and key == "Enter" and from_pad:
        ui.spell(spot.entry)
        return "press"
    if spot and spot.entry and (len(key) == 1 or key == "Space"):
        return type_text(ui, key) if key == RUB_OUT else ""  # letters come as text
    press = spot.press if spot and key in ("Enter", "Space") else None
    run = next((command.run for command in commands if command.key == key), None)
    if act := (press or run) if from_pad else (run or press):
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
    replacing, ui.focus.fresh = ui.focus.fresh, False
    entry.change(entry.after(typed, replacing))
    return "move"


def nudge_pointer(ui: Ui, key: str, repeated: bool) -> None:
    """For reading charts and heatmaps without a mouse."""
    box, step = ui.canvas.box.inset(2), GLIDE if repeated else NUDGE
    (x, y), (dx, dy) = ui.pointer if min(ui.pointer) >= 0 else box.centre, POINTING[key]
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
