"""A keyboard on the screen, for filling in a text field with a gamepad or a mouse."""

import functools

import pygame

from game.ui.input.events import key_of
from game.ui.input.gamepads import PAD
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import BACKSPACE, Entry, Ui
from game.ui.toolkit.screen import Command, Screen, ScreenStack
from game.ui.toolkit.theme import BACK, ROW

PLAIN = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm.,:")
ACCENTED = ("àáâãäåæçčď", "èéêëěęìíîï", "ñňòóôõöøłř", "šùúûüýžğş'")
SPACE = 6


class Keyboard(Screen):
    """The field keeps its old text until Done."""

    modal = True
    takes_text = True

    def __init__(self, window: ScreenStack, entry: Entry) -> None:
        super().__init__(window)
        self.entry = entry
        self.accent = window.top.accent
        self.selected = True
        self.capitals = False
        self.accented = False
        self.focus.name = "letter 1 0"

    def _type(self, typed: str) -> None:
        self.entry = self.entry._replace(text=self.entry.after(typed, replacing=self.selected))
        self.selected = False
        self.capitals = False

    def _done(self) -> None:
        self.window.pop()
        self.entry.change(self.entry.text)

    def commands(self) -> list[Command]:
        return [Command("Enter", "Done", self._done), Command("Esc", "Cancel", self.window.pop)]

    def take(self, event: pygame.Event) -> bool:
        """Real keys type here too. A gamepad's X rubs out, and its Start is Done."""
        if event.type == pygame.TEXTINPUT:
            self._type(event.text)
        elif key_of(event) == BACKSPACE:
            self._type(BACKSPACE)
        elif event.type == PAD and event.down and event.name == "Start":
            self._done()
        else:
            return key_of(event) == "Space"
        return True

    def draw(self, ui: Ui, box: Box) -> None:
        inside = widgets.card(ui.canvas, box.centred(600, 6 * (ROW + SPACE) + 56)).inset(24, 22)
        line = inside.cut_top(ROW, 18)
        ui.canvas.fill(line, BACK, 8)
        widgets.typed_text(ui, line.inset(10, 0), self.entry.text, selected=self.selected)
        for row, letters in enumerate(ACCENTED if self.accented else PLAIN):
            places = inside.cut_top(ROW, SPACE).columns(*[1] * len(letters), gap=SPACE)
            for column, letter in enumerate(letters.upper() if self.capitals else letters):
                press = functools.partial(self._type, letter)
                widgets.button(ui, places[column], letter, press, name=f"letter {row} {column}")
        capitals, accents, space, backspace, done = inside.cut_top(ROW).columns(1, 1, 1, 1, 1, gap=SPACE)
        widgets.button(ui, capitals, "Capital", lambda: setattr(self, "capitals", not self.capitals))
        widgets.button(ui, accents, "Accents", lambda: setattr(self, "accented", not self.accented))
        widgets.button(ui, space, "Space", functools.partial(self._type, " "))
        widgets.button(ui, backspace, "Rub out", functools.partial(self._type, BACKSPACE))
        widgets.button(ui, done, "Done", self._done, primary=True)
