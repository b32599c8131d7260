"""Buttons, choices, text fields and lists. Each draws itself and declares its spot."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from game.ui import theme
from game.ui.box import Box
from game.ui.canvas import LEADING, Canvas
from game.ui.focus import Scroll, Spot, Ui
from game.ui.theme import (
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
LONGEST_TEXT = 200


def panel(canvas: Canvas, box: Box, title: str = "") -> Box:
    """Returns the room inside, below any title."""
    canvas.fill(box, PANEL, RADIUS)
    inside = box.inset(PAD, 10)
    if title:
        canvas.text(title, inside.cut_top(20, 6), LABEL, MUTED)
    return inside


def plate(ui: Ui, spot: Spot, colour: Colour = RAISED) -> bool:
    """The ground of anything that can be pressed, ringed while it has the focus. Returns whether it has."""
    focused = ui.add(spot)
    if focused:
        ui.canvas.fill(spot.box.inset(-2), TEXT if colour == ui.accent else ui.accent, 10)
    ui.canvas.fill(spot.box, mix(colour, theme.WHITE, 0.08) if spot.box.has(ui.pointer) else colour, 8)
    return focused


def keycap(canvas: Canvas, key: str, box: Box, colour: Colour = LINE, ink: Colour = TEXT) -> None:
    """Takes its room off the left of `box`."""
    cap = box.cut_left(max(canvas.width(key, LABEL) + 12, 22), 6)
    canvas.fill(cap.centred(cap.w, 22), colour, 5)
    canvas.text(key, cap, LABEL, ink, 0.5)


def button(ui: Ui, box: Box, label: str, press: Callable[[], object], primary: bool = False, name: str = "") -> None:
    plate(ui, Spot(name or label, box, press), ui.accent if primary else RAISED)
    ui.canvas.text(label, box.inset(6, 0), STRONG, BACK if primary else TEXT, 0.5)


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
    y = box.centre[1]
    for tip, base in ((box.x + 10, box.x + 15), (box.right - 10, box.right - 15)) if len(values) > 1 else ():
        ui.canvas.line([(base, y - 5), (tip, y), (base, y + 5)], ui.accent if focused else MUTED, 1.6)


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

    def edit(typed: str) -> None:
        kept, ui.focus.fresh = "" if ui.focus.fresh else value, False
        change(kept[:-1] if typed == "\b" else (kept + typed)[:LONGEST_TEXT])

    canvas, inside = ui.canvas, box.inset(10, 0)
    canvas.fill(box.inset(-1), LINE, 9)
    focused = plate(ui, Spot(name, box, press or (lambda: ui.cycle(1)), point=lambda _: None, edit=edit), BACK)
    shown = value
    while focused and canvas.width(shown) > inside.w:  # keep the end, where the typing is, in sight
        shown = shown[1:]
    width = min(canvas.width(shown), inside.w) if shown else 0
    if focused and ui.focus.fresh and value:
        canvas.fill(Box(inside.x - 2, box.centre[1] - 10, width + 4, 20), mix(BACK, ui.accent, 0.35), 3)
    elif focused:
        canvas.fill(Box(inside.x + width, box.centre[1] - 9, 1.5, 18), ui.accent)
    canvas.text(shown or hint, inside, BODY, TEXT if shown else FAINT)


def slider(
    ui: Ui,
    box: Box,
    name: str,
    share: float,
    drag: Callable[[float], object],
    adjust: Callable[[int], object],
    marks: Sequence[float] = (),
) -> None:
    canvas, y = ui.canvas, box.centre[1]
    focused = ui.add(Spot(name, box, adjust=adjust, point=drag, drags=True))
    canvas.fill(Box(box.x, y - 2.5, box.w, 5), LINE, 2.5)
    canvas.fill(Box(box.x, y - 2.5, box.w * share, 5), ui.accent, 2.5)
    for mark in marks:
        x = box.at(mark, 0)[0]
        canvas.polygon([(x - 5, y - 14), (x + 5, y - 14), (x, y - 6)], theme.BAD)
    canvas.dot(box.at(share, 0.5), 9 if focused else 7, ui.accent)
    canvas.dot(box.at(share, 0.5), 4.5, TEXT)


def labelled(canvas: Canvas, form: Box, label: str, width: float = 110) -> Box:
    """Cuts a row off the top of a form, writes its label, and returns the room for its control."""
    row = form.cut_top(theme.ROW, 8)
    canvas.text(label, row.cut_left(width), BODY, MUTED)
    return row


def rows(ui: Ui, box: Box, name: str, total: int, height: float, gap: float = 6) -> Iterator[tuple[int, Box]]:
    """The rows of a scrolling list that are in sight."""
    scroll = ui.focus.scrolls.setdefault(name, Scroll(box))
    scroll.box, scroll.total, scroll.shown = box, total, max(int((box.h + gap) // (height + gap)), 1)
    scroll.move(0)
    ui.scrolls.append(scroll)
    room = box.inset(0)
    if total > scroll.shown:
        track = room.cut_right(5, 8)
        thumb = max(track.h * scroll.shown / total, 24)
        top = track.y + (track.h - thumb) * scroll.first / (total - scroll.shown)
        ui.canvas.fill(Box(track.x, top, track.w, thumb), FAINT, 2.5)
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
