"""Lays out and draws a value for each of an encoding's inputs: an observation, or a unit's weights."""

import math
from collections.abc import Sequence

from game.core.encoding import Channel
from game.core.kernel import Array
from game.ui.board.policy_snapshot import PolicySnapshot
from game.ui.toolkit import heatmap
from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.theme import BACK, FAINT, GOOD, MUTED, TEXT, TINY

CAPTION = 17
TABLE_ROW = 13
ROW_NAMES = 44
SPACING = 8
TABLE_TEXT = TINY._replace(size=10.5)
# Drawn, since the font lacks the slanting ones.
ARROWS = {"↖": (-1, -1), "↑": (0, -1), "↗": (1, -1), "←": (-1, 0), "→": (1, 0), "↙": (-1, 1), "↓": (0, 1), "↘": (1, 1)}
NARROWEST_COLUMN = 40  # below which the names of a table's columns go on two lines by turns


def _caption_height(channel: Channel, width: float) -> float:
    is_crowded = width / channel.shape[1] < NARROWEST_COLUMN and max(map(len, channel.columns)) > 2
    return CAPTION + (11 if is_crowded else 0)


def lay_out(channels: tuple[Channel, ...], box: Box) -> list[Box]:
    """A box for each channel's cells: tables along the bottom, and maps as large as the rest allows."""
    room = box.inset(0)
    places = {}
    for channel in reversed([channel for channel in channels if channel.columns]):
        names = ROW_NAMES if channel.rows else 0
        table = room.cut_bottom(channel.shape[0] * TABLE_ROW, _caption_height(channel, room.w - names) + 2)
        table.cut_left(names)
        places[channel] = table
    maps = [channel for channel in channels if not channel.columns]
    rows, columns = maps[0].shape

    def cell_size(across: int) -> float:
        width = (room.w + SPACING) / across - SPACING
        height = room.h / math.ceil(len(maps) / across) - CAPTION - 2
        return max(min(width / columns, height / rows), 0.1)

    across = max(range(1, len(maps) + 1), key=cell_size)
    width = cell_size(across) * columns
    height = cell_size(across) * rows
    pitch = height + CAPTION + 2
    block = room.centred(across * (width + SPACING) - SPACING, math.ceil(len(maps) / across) * pitch)
    for index, channel in enumerate(maps):
        row, column = divmod(index, across)
        places[channel] = Box(block.x + column * (width + SPACING), block.y + row * pitch + CAPTION, width, height)
    return [places[channel] for channel in channels]


def cell_box(box: Box, shape: tuple[int, int], row: int, column: int) -> Box:
    width = box.w / shape[1]
    height = box.h / shape[0]
    return Box(box.x + column * width, box.y + row * height, width, height)


def cell_under(box: Box, shape: tuple[int, int], point: Point) -> tuple[int, int]:
    row = int((point[1] - box.y) / box.h * shape[0])
    column = int((point[0] - box.x) / box.w * shape[1])
    return min(row, shape[0] - 1), min(column, shape[1] - 1)


def with_caption(box: Box) -> Box:
    return Box(box.x, box.y - CAPTION, box.w, box.h + CAPTION)


def _draw_arrow(canvas: Canvas, centre: Point, dx: int, dy: int) -> None:
    unit = 4.5 / math.hypot(dx, dy)

    def at(ahead: float, aside: float) -> Point:
        return centre[0] + unit * (ahead * dx - aside * dy), centre[1] + unit * (ahead * dy + aside * dx)

    canvas.line([at(-1, 0), at(1, 0)], MUTED)
    canvas.line([at(0.3, -0.6), at(1, 0), at(0.3, 0.6)], MUTED)


def _draw_table_names(canvas: Canvas, channel: Channel, row_names: Sequence[str], box: Box) -> None:
    staggered = _caption_height(channel, box.w) > CAPTION
    for column, name in enumerate(channel.columns):
        cell = cell_box(box, channel.shape, 0, column)
        lift = 11 if staggered and column % 2 else 0
        above = Box(cell.x, box.y - CAPTION + 1 - lift, cell.w, CAPTION)
        if name in ARROWS:
            _draw_arrow(canvas, above.centre, *ARROWS[name])
        else:
            canvas.text(name, above.inset(-cell.w / 2 if staggered else -5, 0), TABLE_TEXT, MUTED, 0.5)
    for row, name in enumerate(row_names):
        canvas.text(name, Box(box.x - ROW_NAMES, box.y + row * TABLE_ROW - 1, ROW_NAMES, TABLE_ROW), TABLE_TEXT, MUTED)


def _draw_player(canvas: Canvas, cell: Box, ahead: tuple[int, int] | None) -> None:
    """A dot, or an arrowhead that points so many rows and columns on."""
    x, y = cell.centre
    size = max(cell.w * 0.42, 3)
    if ahead is None:
        canvas.dot((x, y), size * 0.7 + 1, BACK)
        canvas.dot((x, y), size * 0.7, GOOD)
        return
    dy, dx = ahead
    for colour, reach in ((BACK, size + 1.5), (GOOD, size)):
        corners = ((1, 0), (-0.8, 0.85), (-0.8, -0.85))
        canvas.polygon(
            [(x + reach * (on * dx - side * dy), y + reach * (on * dy + side * dx)) for on, side in corners], colour
        )


def draw_channels(
    canvas: Canvas, places: Sequence[Box], snapshot: PolicySnapshot, parts: Sequence[Array], signed: bool = False
) -> None:
    """Each map shows where the player is in it, and which way is ahead."""
    own = snapshot.cell_of(snapshot.position)
    ahead = snapshot.cell_ahead()
    if own and ahead:
        ahead = (ahead[0] - own[0], ahead[1] - own[1])
    for channel, part, place in zip(snapshot.encoding.channels, parts, places, strict=True):
        heatmap.draw_heatmap(canvas, place, part, signed or channel.signed)
        if channel.columns:
            _draw_table_names(canvas, channel, snapshot.row_names(channel), place)
            continue
        is_hidden = channel.name in snapshot.encoding.hidden
        caption = Box(place.x, place.y - CAPTION, place.w + SPACING, CAPTION)
        canvas.text(channel.name, caption, TINY, FAINT if is_hidden else TEXT)
        if is_hidden:
            canvas.text("hidden", place, TINY, MUTED, 0.5)
        elif own:
            _draw_player(canvas, cell_box(place, channel.shape, *own), ahead)
