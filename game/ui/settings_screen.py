"""Keys, sound and the window."""

import functools

import pygame

from game.errors import UserError
from game.files import saves, tidy_name
from game.options import show
from game.ui import widgets
from game.ui.box import Box
from game.ui.controls import key_name
from game.ui.dialogs import Dialog
from game.ui.focus import Ui
from game.ui.preferences import CONTROLS, default_keys
from game.ui.screen import Command, Screen, header
from game.ui.theme import BODY, FAINT, GAP, LABEL, MUTED, ROW, SMALL
from game.ui.window import Window

KEPT = (pygame.KSCAN_ESCAPE, pygame.KSCAN_F1, pygame.KSCAN_F11)


class KeyQuestion(Dialog):
    def __init__(self, window: Window, person: int, control: str) -> None:
        super().__init__(
            window, "Press a key", f"For player {person + 1}: {control}", [Command("Esc", "Cancel", lambda: None)]
        )
        self.person, self.control = person, control

    def take(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or event.scancode in KEPT:
            return False
        if not event.repeated:
            self.window.preferences.bind(self.person, self.control, event.scancode)
            self.window.pop()
        return True


class SettingsScreen(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.name, self.focus.name = window.preferences.name, "volume"

    def close(self) -> None:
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

    def draw(self, ui: Ui, box: Box) -> None:
        canvas, window, preferences = ui.canvas, self.window, self.window.preferences
        header(canvas, box, "Settings")
        left, right = box.columns(2, 3)
        form = widgets.panel(canvas, left, "General")
        widgets.text_field(ui, widgets.labelled(canvas, form, "Your name", 140), "name", self.name, self._rename)
        row = widgets.labelled(canvas, form, "Volume", 148)
        canvas.text(f"{preferences.volume:.0%}", row.cut_right(44, 10), BODY, MUTED, 1)
        widgets.slider(
            ui,
            row,
            "volume",
            preferences.volume,
            self._set_volume,
            lambda step: self._set_volume(preferences.volume + step / 10),
        )
        widgets.choice(
            ui,
            widgets.labelled(canvas, form, "Full screen", 140),
            "full",
            (False, True),
            preferences.full_screen,
            window.set_full_screen,
            show,
        )
        widgets.choice(
            ui,
            widgets.labelled(canvas, form, "Reduced motion", 140),
            "calm",
            (False, True),
            preferences.reduced_motion,
            functools.partial(setattr, preferences, "reduced_motion"),
            show,
        )
        form.cut_top(GAP)
        canvas.paragraph(f"Runs, bots and scores are kept in {saves()}", form, SMALL, FAINT)

        table = widgets.panel(canvas, right, "Keys")
        heads = table.cut_top(24)
        heads.cut_left(70)
        for person, head in enumerate(heads.columns(1, 1, 1, 1)):
            canvas.text(f"Player {person + 1}", head, LABEL, MUTED, 0.5)
        for control in CONTROLS:
            for person, cell in enumerate(
                widgets.labelled(canvas, table, control.capitalize(), 70).columns(1, 1, 1, 1)
            ):
                ask = functools.partial(lambda *which: window.push(KeyQuestion(window, *which)), person, control)
                widgets.button(ui, cell, key_name(preferences.keys[person][control]), ask, name=f"{control} {person}")
        widgets.button(
            ui,
            table.cut_top(ROW, 16).cut_right(160),
            "Reset the keys",
            lambda: setattr(preferences, "keys", default_keys()),
        )
        for sentence in (
            "Keys go by position and are named as on a US keyboard. Playing alone, you have the first two sets.",
            "Gamepads: the stick or cross moves, A bombs or accepts, B waits or goes back.",
            "Start pauses, and Y lists a screen's commands.",
        ):
            canvas.paragraph(sentence, table, BODY, MUTED)
            table.cut_top(6)
