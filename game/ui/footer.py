"""The strip at the bottom of every screen that shows its keys, and the passing message above it."""

from collections.abc import Sequence

from game.ui import widgets
from game.ui.box import Box
from game.ui.canvas import LEADING, Canvas
from game.ui.focus import Spot, Ui
from game.ui.screen import Command
from game.ui.theme import BACK, BODY, LABEL, MUTED, SMALL, TEXT, Colour, mix

HEIGHT = 42
SPACING = 16


def draw_footer(ui: Ui, box: Box, commands: Sequence[Command], more: Command) -> None:
    """Esc goes at the right. Commands that do not fit are left to `more`."""
    canvas = ui.canvas

    def width(command: Command) -> float:
        return max(canvas.width(command.key, LABEL) + 12, 22) + 6 + canvas.width(command.label, SMALL) + 1

    def draw(command: Command, room: Box) -> None:
        ui.add(Spot(f"key {command.key}", room.inset(-4, 4), command.run, focusable=False))
        colour = TEXT if room.has(ui.pointer) else MUTED
        widgets.keycap(canvas, command.key, room)
        canvas.text(command.label, room, SMALL, colour)

    for command in commands:
        if command.key == "Esc":
            draw(command, box.cut_right(width(command), SPACING))
    rest = [command for command in commands if command.key != "Esc"]
    if sum(width(command) + SPACING for command in rest) > box.w + SPACING:
        draw(more, box.cut_right(width(more), SPACING))
    for command in rest:
        if width(command) > box.w:
            break
        draw(command, box.cut_left(width(command), SPACING))


def draw_toast(canvas: Canvas, box: Box, text: str, colour: Colour) -> None:
    width = min(canvas.width(text) + 12, 760)
    height = len(canvas.lines(text, width)) * BODY.size * LEADING
    card = box.cut_bottom(height + 22).centred(width + 36, height + 22)
    canvas.fill(card.inset(-1.5), colour, 11)
    canvas.fill(card, mix(BACK, colour, 0.14), 10)
    canvas.paragraph(text, card.inset(18, 11), BODY, TEXT, 0.5)
