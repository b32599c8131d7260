"""The pause: the game's rules, and the ways on from here."""

from collections.abc import Sequence

from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import LEADING, PARAGRAPH_GAP
from game.ui.toolkit.dialogs import BUTTON, SPACE, Dialog
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, ScreenStack
from game.ui.toolkit.theme import BODY, MUTED, TEXT, TITLE

RULES_WIDTH = 460
BUTTONS_WIDTH = 220
PADDING = 28


class Paused(Dialog):
    def __init__(self, window: ScreenStack, rules: Sequence[str], answers: Sequence[Command]) -> None:
        super().__init__(window, "Paused", "", answers)
        self.rules = rules

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        lines = sum(len(canvas.lines(rule, RULES_WIDTH)) for rule in self.rules)
        rules_height = lines * BODY.size * LEADING + len(self.rules) * PARAGRAPH_GAP
        height = max(rules_height, len(self.answers) * (BUTTON + SPACE))
        card = box.centred(RULES_WIDTH + BUTTONS_WIDTH + 3 * PADDING, 92 + height)
        inside = widgets.card(canvas, card).inset(PADDING, 22)
        canvas.text(self.title, inside.cut_top(36, 14), TITLE, TEXT, 0.5)
        canvas.paragraphs(self.rules, inside.cut_left(RULES_WIDTH, PADDING), BODY, MUTED)
        self.draw_answers(ui, inside)
