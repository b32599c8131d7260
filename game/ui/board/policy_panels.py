"""The two panels on a player's mind: what its network sees, and what it wants."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.core.encoding import Channel, Encoding
from game.core.kernel import Array
from game.core.players import InspectablePlayer, Player, PolicyOutput
from game.options.formatting import figure, signed
from game.session.match import Match
from game.ui.toolkit import heatmap, widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.theme import FAINT, GAP, LABEL, LINE, MUTED, PANEL, RAISED, SMALL, STRONG, TEXT, TINY, WHITE, mix

CAPTION, TABLE_ROW, ROW_NAMES = 17, 13, 36
SIDE = 440  # the width of both panels beside a game


@dataclass(frozen=True, eq=False)
class PolicySnapshot:
    """One seat at one moment. A player that is not a network is shown the paper's encoding, and has no thought."""

    encoding: Encoding
    state: Any
    seat: int
    parts: list[Array]  # the observation, by channel
    inputs: Array
    output: PolicyOutput | None
    inspectable: InspectablePlayer | None

    def cell_of(self, tile: tuple[int, int]) -> tuple[int, int] | None:
        """The row and column at which the maps show a tile."""
        x, y = self.encoding.tiles(self.state, self.seat)
        found = np.argwhere((x == tile[0]) & (y == tile[1]))
        return (int(found[0, 0]), int(found[0, 1])) if len(found) else None

    def values_at(self, tile: tuple[int, int]) -> str:
        if (cell := self.cell_of(tile)) is None:
            return f"{tile} is outside what it sees"
        values = []
        for channel, part in zip(self.encoding.channels, self.parts, strict=True):
            if channel.levels:
                values.append(f"{part[cell]:.2f}, {channel.levels[round(part[cell] * (len(channel.levels) - 1))]}")
            elif not channel.columns:
                values.append(f"{channel.name} {signed(f'{part[cell] + 0:.2g}')}")
        return f"{tile}  " + " · ".join(values)


def policy_snapshot(match: Match, player: int, mind: Player | None) -> PolicySnapshot:
    view, (board, seat) = match.view(player), match.place(player)
    inspectable = mind if isinstance(mind, InspectablePlayer) else None
    encoding = inspectable.encoding if inspectable else match.settings.encoding("paper")
    output = inspectable.inspect(view) if inspectable else None
    inputs = (output.observation if output else encoding.observe(view)).inputs[0]
    return PolicySnapshot(
        encoding, match.batch.states[board].copy(), seat, encoding.split(inputs), inputs, output, inspectable
    )


def lay_out(channels: tuple[Channel, ...], box: Box) -> list[Box]:
    """A box for each channel's cells: tables along the bottom, and maps as large as the rest allows."""
    room, places = box.inset(0), {}
    for channel in reversed([channel for channel in channels if channel.columns]):
        places[channel] = room.cut_bottom(channel.shape[0] * TABLE_ROW, CAPTION + 2)
        places[channel].cut_left(ROW_NAMES)
    maps = [channel for channel in channels if not channel.columns]
    rows, columns = maps[0].shape

    def cell(across: int) -> float:
        return min(((room.w + 8) / across - 8) / columns, (room.h / math.ceil(len(maps) / across) - CAPTION - 2) / rows)

    across = max(range(1, len(maps) + 1), key=cell)
    w, h = cell(across) * columns, cell(across) * rows
    block = room.centred(across * (w + 8) - 8, math.ceil(len(maps) / across) * (h + CAPTION + 2))
    for index, channel in enumerate(maps):
        places[channel] = Box(
            block.x + index % across * (w + 8), block.y + index // across * (h + CAPTION + 2) + CAPTION, w, h
        )
    return [places[channel] for channel in channels]


def _cell(box: Box, shape: tuple[int, int], row: int, column: int) -> Box:
    w, h = box.w / shape[1], box.h / shape[0]
    return Box(box.x + column * w, box.y + row * h, w, h)


def _draw_captions(canvas: Canvas, channel: Channel, box: Box) -> None:
    if not channel.columns:
        canvas.text(channel.name, Box(box.x, box.y - CAPTION, box.w + 8, CAPTION), TINY, TEXT)
    for column, name in enumerate(channel.columns):
        above = _cell(box, channel.shape, 0, column)
        canvas.text(
            name, Box(above.x - 5, box.y - CAPTION + 1, above.w + 10, CAPTION), TINY._replace(size=10.5), MUTED, 0.5
        )
    for row, name in enumerate((channel.rows or ("now",)) if channel.columns else ()):
        canvas.text(
            name,
            Box(box.x - ROW_NAMES, box.y + row * TABLE_ROW - 1, ROW_NAMES, TABLE_ROW),
            TINY._replace(size=10.5),
            MUTED,
        )


def draw_observation(
    ui: Ui, box: Box, snapshot: PolicySnapshot, grid: Grid, title: str = "What the network sees"
) -> None:
    """Pointing at a tile, on the board or in a map, marks it in all of them and gives its values."""
    canvas, channels = ui.canvas, snapshot.encoding.channels
    inside = widgets.panel(canvas, box, title)
    foot = inside.cut_bottom(18, 4)
    places = lay_out(channels, inside.inset(5, 0))

    def paint(layer: Canvas) -> None:
        for channel, part, place in zip(channels, snapshot.parts, places, strict=True):
            heatmap.draw_heatmap(layer, place, part, channel.signed)
            _draw_captions(layer, channel, place)

    canvas.layer("sight", snapshot, inside, PANEL, paint)
    tile, words = grid.under(ui.pointer), ""
    for channel, part, place in zip(channels, snapshot.parts, places, strict=True):
        if place.has(ui.pointer):
            row = min(int((ui.pointer[1] - place.y) / place.h * channel.shape[0]), channel.shape[0] - 1)
            column = min(int((ui.pointer[0] - place.x) / place.w * channel.shape[1]), channel.shape[1] - 1)
            if channel.columns:
                words = f"{channel.rows[row]}: " if channel.rows else ""
                words += f"{channel.columns[column]} = {figure(part[row, column])}"
                canvas.outline(_cell(place, channel.shape, row, column), WHITE)
            else:
                x, y = snapshot.encoding.tiles(snapshot.state, snapshot.seat)
                tile = (int(x[row, column]), int(y[row, column]))
    if tile:
        words, cell = snapshot.values_at(tile), snapshot.cell_of(tile)
        if 0 <= tile[0] < grid.columns and 0 <= tile[1] < grid.rows:
            canvas.outline(grid.cell(*tile), WHITE, 2)
        for channel, place in zip(channels, places, strict=True):
            if cell and not channel.columns:
                canvas.outline(_cell(place, channel.shape, *cell).inset(-1), WHITE)
    if words:
        canvas.text(words, foot, TINY, TEXT)
    elif channels[0].levels:
        heatmap.draw_levels(canvas, foot, channels[0].levels)
    else:
        heatmap.draw_scale(canvas, foot, "0", "1")
        if any(channel.signed for channel in channels):
            heatmap.draw_scale(canvas, foot, "−1", "+1", signed=True)
        canvas.text("Point at a tile for its values", foot, TINY, FAINT, 1)


def draw_action_values(
    ui: Ui,
    box: Box,
    actions: tuple[str, ...],
    output: PolicyOutput | None,
    chosen: int | None = None,
    chances: Array | None = None,
    title: str = "What it wants",
) -> Box:
    """A bar for each action, greyed where the mask rules it out. Returns the room left below."""
    canvas, inside = ui.canvas, widgets.panel(ui.canvas, box, title)
    if output is None:
        canvas.paragraph("Only a trained bot that is still playing has action values.", inside, SMALL, FAINT)
        return inside
    values, action_mask = output.values[0], output.action_mask[0]
    low, high = (0, 1) if output.as_probabilities else (np.nanmin(values), np.nanmax(values))
    chosen = int(np.nanargmax(values)) if chosen is None else chosen
    height = min(inside.h / len(actions), 25)
    for action, name in enumerate(actions):
        row, value, ink = inside.cut_top(height), values[action], TEXT if action == chosen else MUTED
        canvas.text(
            name,
            row.cut_left(46),
            STRONG._replace(size=14) if action == chosen else SMALL,
            ink if action_mask[action] else FAINT,
        )
        if chances is not None and not output.as_probabilities:
            canvas.text(f"{chances[action]:.0%}", row.cut_right(34), TINY, MUTED, 1)
        if not action_mask[action]:
            canvas.fill(row.centred(row.w, 14), RAISED, 4)
            canvas.text("not an option" if np.isnan(value) else "masked", row, TINY, FAINT, 0.5)
            continue
        canvas.text(f"{value:.0%}" if output.as_probabilities else figure(value), row.cut_right(44, 4), LABEL, ink, 1)
        bar = row.centred(row.w, 12)
        bar.w = 4 + (bar.w - 4) * (value - low) / max(high - low, 1e-9)
        canvas.fill(bar, ui.accent if action == chosen else mix(LINE, ui.accent, 0.25), 4)
    inside.cut_top(6)
    return inside


def draw_beside(
    ui: Ui, box: Box, snapshot: PolicySnapshot, grid: Grid, name: str, actions: tuple[str, ...], made: int | None = None
) -> None:
    """Both panels, one above the other. `made` is a move that someone else made here."""
    if snapshot.output:
        title = f"What {name} wants" + ("" if made is None else f" · the move made was {actions[made]}")
        draw_action_values(ui, box.cut_bottom(46 + 18 * len(actions), GAP), actions, snapshot.output, made, title=title)
    draw_observation(
        ui, box, snapshot, grid, f"What {name} sees" if snapshot.output else f"{name}, in the paper's encoding"
    )
