"""The strip at the bottom of every screen that shows its keys, and the passing message above it."""

from dataclasses import dataclass

from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import LEADING, Canvas
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, Screen
from game.ui.toolkit.theme import BACK, BODY, GOOD, MUTED, SMALL, TEXT, Colour, mix

HEIGHT = 42
SPACING = 16


def draw_footer(ui: Ui, box: Box, screen: Screen, more: Command) -> None:
    """The way out goes at the right. Commands that do not fit are left to `more`."""
    canvas = ui.canvas
    commands = _for_gamepad(screen, more) if ui.device == "gamepad" else _without_buttons(ui, screen)
    back = screen.back_button if ui.device == "gamepad" else "Esc"

    def width(command: Command) -> float:
        return widgets.keycap_width(canvas, command.key) + 6 + canvas.width(command.label, SMALL) + 1

    def draw(command: Command, room: Box) -> None:
        ui.add(Spot(f"key {command.key}", room.inset(-4, 4), command.run, focusable=False, key=command.key))
        colour = TEXT if room.has(ui.pointer) else MUTED
        widgets.keycap(canvas, command.key, room)
        canvas.text(command.label, room, SMALL, colour)

    for command in commands:
        if command.key == back:
            draw(command, box.cut_right(width(command), SPACING))
    rest = [command for command in commands if command.key != back]
    if sum(width(command) + SPACING for command in rest) > box.w + SPACING:
        draw(more, box.cut_right(width(more), SPACING))
    for command in rest:
        if width(command) > box.w:
            break
        draw(command, box.cut_left(width(command), SPACING))


def _without_buttons(ui: Ui, screen: Screen) -> list[Command]:
    shown = {spot.key for spot in ui.spots}
    return [command for command in screen.commands() if command.key not in shown]


def _for_gamepad(screen: Screen, menu: Command) -> list[Command]:
    """A gamepad has a button for leaving, and reaches the screen's other commands through `menu`."""
    leaving = [command._replace(key=screen.back_button) for command in screen.commands() if command.key == "Esc"]
    return leaving if screen.modal else [menu._replace(key="Y", label="Commands"), *leaving]


@dataclass
class Toast:
    text: str = ""
    colour: Colour = GOOD
    shown: float = 0.0  # seconds

    @property
    def showing(self) -> bool:
        return bool(self.text) and self.shown < 2.5 + len(self.text) / 20

    def draw(self, canvas: Canvas, box: Box) -> None:
        width = min(canvas.width(self.text) + 12, 760)
        height = len(canvas.lines(self.text, width)) * BODY.size * LEADING
        card = box.cut_bottom(height + 22).centred(width + 36, height + 22)
        canvas.rimmed(card, mix(BACK, self.colour, 0.14), 10, self.colour, 1.5)
        canvas.paragraph(self.text, card.inset(18, 11), BODY, TEXT, 0.5)
