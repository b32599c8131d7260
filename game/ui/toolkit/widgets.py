"""Buttons, choices, text fields and lists. Each draws itself and declares its spot."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from game.ui.toolkit import theme
from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.canvas import LEADING, Canvas
from game.ui.toolkit.focus import Entry, Scroll, Spot, Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import (
    BACK,
    BODY,
    FAINT,
    LABEL,
    LINE,
    MUTED,
    PAD,
    PANEL,
    RADIUS,
    RAISED,
    SMALL,
    STRONG,
    TEXT,
    Colour,
    mix,
)

Value = TypeVar("Value")


def panel_room(box: Box) -> Box:
    return box.inset(PAD, 10)


def panel(canvas: Canvas, box: Box, title: str = "") -> Box:
    """Returns the room inside, below any title."""
    canvas.fill(box, PANEL, RADIUS)
    inside = panel_room(box)
    if title:
        canvas.text(title, inside.cut_top(20, 6), LABEL, MUTED)
    return inside


def card(canvas: Canvas, box: Box) -> Box:
    """The background of whatever lies over a screen."""
    canvas.rimmed(box, PANEL, 16, LINE)
    return box


def plate(ui: Ui, spot: Spot, colour: Colour = RAISED, rim: Colour | None = None) -> bool:
    """The background of anything that can be pressed, ringed while it has the focus. Returns whether it has."""
    focused = ui.add(spot)
    background = mix(colour, theme.WHITE, 0.08) if spot.box.has(ui.pointer) else colour
    if focused:
        ui.canvas.rimmed(spot.box, background, 8, TEXT if colour == ui.accent else ui.accent, 2)
    elif rim:
        ui.canvas.rimmed(spot.box, background, 8, rim)
    else:
        ui.canvas.fill(spot.box, background, 8)
    return focused


def keycap_width(canvas: Canvas, key: str) -> float:
    return max(canvas.width(key, LABEL) + 12, 22)


def keycap(canvas: Canvas, key: str, box: Box, colour: Colour = LINE, text_colour: Colour = TEXT) -> None:
    """Takes its room off the left of `box`."""
    cap = box.cut_left(keycap_width(canvas, key), 6)
    canvas.fill(cap.centred(cap.w, 22), colour, 5)
    canvas.text(key, cap, LABEL, text_colour, 0.5)


def button(ui: Ui, box: Box, label: str, press: Callable[[], object], primary: bool = False, name: str = "") -> None:
    command_button(ui, box, Command("", label, press), primary, name)


def command_button(ui: Ui, box: Box, command: Command, primary: bool = False, name: str = "") -> None:
    """It shows the command's key, if it has one and the person has not taken up a gamepad."""
    canvas = ui.canvas
    colour = ui.accent if primary else RAISED
    text_colour = BACK if primary else TEXT
    plate(ui, Spot(name or command.label, box, command.run, key=command.key), colour)
    inside = box.inset(7, 0)
    if command.key and ui.device != "gamepad":
        keycap(canvas, command.key, inside, mix(colour, text_colour, 0.14), mix(colour, text_colour, 0.8))
        if canvas.width(command.label, STRONG) <= 2 * (box.centre[0] - inside.x):
            inside = box
    canvas.text(command.label, inside, STRONG, text_colour, 0.5)


def choice(
    ui: Ui,
    box: Box,
    name: str,
    values: Sequence[Value],
    value: Value,
    choose: Callable[[Value], object],
    show: Callable[[Value], str] = str,
) -> None:
    def adjust(step: int) -> None:
        choose(values[(values.index(value) + step) % len(values) if value in values else 0])

    focused = plate(ui, Spot(name, box, lambda: adjust(1), adjust, lambda across: adjust(-1 if across < 0.3 else 1)))
    ui.canvas.text(show(value), box.inset(24, 0), BODY, TEXT, 0.5)
    if len(values) < 2:
        return
    y = box.centre[1]
    for tip, base in ((box.x + 10, box.x + 15), (box.right - 10, box.right - 15)):
        ui.canvas.polygon([(base, y - 4.5), (tip, y), (base, y + 4.5)], ui.accent if focused else MUTED)


def typed_text(ui: Ui, box: Box, text: str, selected: bool, hint: str = "") -> None:
    """Text that is being edited, with its end in sight."""
    canvas = ui.canvas
    y = box.centre[1]
    while text and canvas.width(text) > box.w:
        text = text[1:]
    width = canvas.width(text) if text else 0
    if selected and text:
        canvas.fill(Box(box.x - 2, y - 10, width + 4, 20), mix(BACK, ui.accent, 0.35), 3)
    else:
        canvas.fill(Box(box.x + width, y - 9, 1.5, 18), ui.accent)
    canvas.text(text or hint, box, BODY, TEXT if text else FAINT)


def text_field(
    ui: Ui,
    box: Box,
    name: str,
    value: str,
    change: Callable[[str], object],
    hint: str = "",
    press: Callable[[], object] | None = None,
) -> None:
    """What it holds is selected when the focus comes, so typing replaces it."""
    canvas = ui.canvas
    inside = box.inset(10, 0)
    entry = Entry(value, change)
    focused = plate(ui, Spot(name, box, press or (lambda: ui.cycle(1)), point=lambda _: None, entry=entry), BACK, LINE)
    if focused or box.has(ui.pointer):
        icon = inside.cut_right(22, 6)
        ui.add(Spot(f"spell {name}", icon.inset(-6, 0), lambda: ui.open_keyboard(entry), focusable=False))
        canvas.sprite("keyboard", icon.centre, 22, 1 if icon.inset(-6, 0).has(ui.pointer) else 0.5)
    if focused:
        typed_text(ui, inside, value, ui.focus.text_selected, hint)
    else:
        canvas.text(value or hint, inside, BODY, TEXT if value else FAINT)


def slider(
    ui: Ui,
    box: Box,
    name: str,
    share: float,
    drag: Callable[[float], object],
    adjust: Callable[[int], object],
    marks: Sequence[float] = (),
    zero: float = 0,
) -> None:
    """Its bar is coloured from `zero` to `share`."""
    canvas = ui.canvas
    y = box.centre[1]
    focused = ui.add(Spot(name, box, adjust=adjust, point=drag, drags=True))
    progress(ui, box.centred(box.w, 5), max(share, zero), min(share, zero))
    for mark in marks:
        x = box.at(mark, 0)[0]
        canvas.polygon([(x - 5, y - 14), (x + 5, y - 14), (x, y - 6)], theme.BAD)
    if focused:
        canvas.dot(box.at(share, 0.5), 12, mix(BACK, ui.accent, 0.4))
    canvas.dot(box.at(share, 0.5), 7.5, ui.accent)
    canvas.dot(box.at(share, 0.5), 4.5, TEXT)


def progress(ui: Ui, box: Box, share: float, start: float = 0) -> None:
    ui.canvas.fill(box, LINE, box.h / 2)
    ui.canvas.fill(Box(box.x + box.w * start, box.y, box.w * (share - start), box.h), ui.accent, box.h / 2)


def _scroll_bar(ui: Ui, track: Box, name: str, scroll: Scroll) -> None:
    def drag(share: float) -> None:
        scroll.move(round(share * scroll.total - scroll.shown / 2) - scroll.first)

    grip = track.inset(-7, 0)
    ui.add(Spot(f"scroll {name}", grip, point=drag, drags=True, focusable=False))
    thumb = max(track.h * scroll.shown / scroll.total, 24)
    top = track.y + (track.h - thumb) * scroll.first / (scroll.total - scroll.shown)
    ui.canvas.fill(Box(track.x, top, track.w, thumb), MUTED if grip.has(ui.pointer) else FAINT, 2.5)


def rows(ui: Ui, box: Box, name: str, total: int, height: float, gap: float = 6) -> Iterator[tuple[int, Box]]:
    """The rows of a scrolling list that are in sight."""
    scroll = ui.focus.scrolls.setdefault(name, Scroll(box))
    scroll.box = box
    scroll.total = total
    scroll.shown = max(int((box.h + gap) // (height + gap)), 1)
    scroll.move(0)
    ui.scrolls.append(scroll)
    room = box.inset(0)
    if total > scroll.shown:
        _scroll_bar(ui, room.cut_right(5, 8), name, scroll)
    for index in range(scroll.first, min(scroll.first + scroll.shown, total)):
        yield index, room.cut_top(height, gap)


def notice(canvas: Canvas, box: Box, title: str, advice: str) -> None:
    """For an empty screen: what is missing, and what to do next."""
    width = min(box.w - 2 * PAD, 480)
    room = box.centred(width, 32 + len(canvas.lines(advice, width)) * BODY.size * LEADING)
    canvas.text(title, room.cut_top(26, 6), theme.HEADING, TEXT, 0.5)
    canvas.paragraph(advice, room, BODY, MUTED, 0.5)


def badge(canvas: Canvas, box: Box, text: str, colour: Colour) -> None:
    """A coloured dot and a word. Takes its room off the left of `box`."""
    canvas.dot(box.cut_left(10, 6).centre, 4.5, colour)
    box.cut_left(canvas.text(text, box, SMALL, colour), 14)


def numbered_dot(canvas: Canvas, centre: Point, number: int, colour: Colour) -> None:
    canvas.dot(centre, 8.5, colour)
    canvas.text(str(number), Box(*centre, 0, 0).centred(20, 20), LABEL._replace(size=11.5), BACK, 0.5)


def hint_line(ui: Ui, box: Box, follows_focus: bool = False) -> None:
    """The sentence for what is pointed at. Draw it last, when everything has been explained."""
    sentence = ui.hint_at(ui.pointer)
    if follows_focus and ui.focused and (ui.device != "mouse" or not sentence):
        sentence = ui.hint_at(ui.focused.box.centre)
    colour = TEXT if sentence else FAINT
    sentence = sentence or "Point at anything to have it explained here."
    lines = ui.canvas.lines(sentence, box.w, SMALL)
    if len(lines) * SMALL.size * LEADING <= box.h + 1:
        ui.canvas.paragraph(sentence, box.inset(0), SMALL, colour)
    else:
        ui.canvas.text(sentence, box, SMALL, colour)
