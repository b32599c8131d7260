"""Keys, sound and the window."""

import copy
import functools

import pygame

from game.options.errors import UserError
from game.storage.folders import saves
from game.storage.names import tidy_name
from game.ui.input.controls import key_name
from game.ui.input.preferences import CONTROLS, default_keys
from game.ui.screens.forms import Form, setter
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Dialog, dismissal
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import header
from game.ui.toolkit.theme import BODY, FAINT, GAP, LABEL, MUTED, ROW, SMALL
from game.ui.window import Window, WindowScreen

RESERVED_KEYS = (pygame.KSCAN_ESCAPE, pygame.KSCAN_F1, pygame.KSCAN_F11)
NOTES = (
    "Keys go by position and are named as on a US keyboard. Playing alone, you have the first two sets.",
    "Gamepads: the stick or cross moves, A bombs or accepts, B waits or goes back, Start pauses, and Y lists a "
    "screen's commands.",
    "Mouse: hold the left button to lead your player. The right button bombs, and the middle one waits.",
)


class KeyQuestion(Dialog):
    window: Window

    def __init__(self, window: Window, person: int, control: str) -> None:
        super().__init__(window, "Press a key", f"For player {person + 1}: {control}", [dismissal("Cancel")])
        self.person = person
        self.control = control

    def take(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or event.scancode in RESERVED_KEYS:
            return False
        if not event.repeated:
            self.window.preferences.bind(self.person, self.control, event.scancode)
            self.window.pop()
        return True


class SettingsScreen(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.name = window.preferences.name
        self.focus.name = "Volume"
        self._saved = copy.deepcopy(window.preferences)

    def update(self, seconds: float) -> None:
        """Saves each change as soon as it is made."""
        if self.window.preferences != self._saved and not self.focus.dragged:
            self._saved = copy.deepcopy(self.window.preferences)
            self.window.preferences.save()

    def _rename(self, name: str) -> None:
        self.name = name
        try:
            self.window.preferences.name = tidy_name(name)
        except UserError:
            if name.strip():  # an empty field is only on its way to a new name
                raise

    def _set_volume(self, volume: float) -> None:
        self.window.preferences.volume = min(max(round(volume, 2), 0), 1)

    def _draw_general(self, ui: Ui, box: Box) -> None:
        form = Form(ui, box, 140)
        preferences = self.window.preferences
        form.text("Your name", self.name, self._rename)
        row = form.row("Volume").inset(8, 0)
        volume = preferences.volume
        ui.canvas.text(f"{volume:.0%}", row.cut_right(44, 10), BODY, MUTED, 1)
        widgets.slider(ui, row, "Volume", volume, self._set_volume, lambda step: self._set_volume(volume + step / 10))
        form.choice("Full screen", (False, True), preferences.full_screen, self.window.set_full_screen)
        form.choice("Reduced motion", (False, True), preferences.reduced_motion, setter(preferences, "reduced_motion"))
        box.cut_top(GAP)
        ui.canvas.paragraph(f"Runs, bots and scores are kept in {saves()}", box, SMALL, FAINT)

    def _ask_key(self, person: int, control: str) -> None:
        self.window.push(KeyQuestion(self.window, person, control))

    def _draw_keys(self, ui: Ui, box: Box) -> None:
        form = Form(ui, box, 70)
        preferences = self.window.preferences
        heads = box.cut_top(24)
        heads.cut_left(form.indent)
        for person, head in enumerate(heads.columns(1, 1, 1, 1)):
            ui.canvas.text(f"Player {person + 1}", head, LABEL, MUTED, 0.5)
        for control in CONTROLS:
            for person, cell in enumerate(form.row(control.capitalize()).columns(1, 1, 1, 1)):
                ask = functools.partial(self._ask_key, person, control)
                widgets.button(ui, cell, key_name(preferences.keys[person][control]), ask, name=f"{control} {person}")
        reset = box.cut_top(ROW, 16).cut_right(160)
        widgets.button(ui, reset, "Reset the keys", lambda: setattr(preferences, "keys", default_keys()))
        ui.canvas.paragraphs(NOTES, box, BODY, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        header(ui.canvas, box, "Settings")
        left, right = box.columns(2, 3)
        self._draw_general(ui, widgets.panel(ui.canvas, left, "General"))
        self._draw_keys(ui, widgets.panel(ui.canvas, right, "Keys"))
