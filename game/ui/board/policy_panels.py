"""The two panels on a player's policy: what its network sees, and what it wants."""

import numpy as np

from game.core.kernel import Array
from game.options.formatting import figure
from game.ui.board import channel_maps
from game.ui.board.policy_snapshot import PolicySnapshot, Tile
from game.ui.toolkit import heatmap, widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.theme import (
    FAINT,
    GAP,
    GOOD,
    LABEL,
    LINE,
    MUTED,
    PANEL,
    RAISED,
    SMALL,
    STRONG,
    TEXT,
    TINY,
    WHITE,
    mix,
)

SIDE = 440  # the width of both panels beside a game
LEVELS_ON_A_LINE = 7
ABOUT_OBSERVATION = "The network is given only these numbers, drawn here as colours. Black is 0."
ABOUT_TURNED = "The network is given only these numbers. The maps turn with it, so that ahead is always up."
ABOUT_CHANCES = "How likely the network is to choose each action here. The longest bar is its favourite."
ABOUT_Q_VALUES = "Q values: the reward that the network expects from now on, after each action. It favours the highest."
ABOUT_MASKED = "Masked: a hand-written look-ahead found this action fatal, so the network may not choose it."


def _draw_legend(canvas: Canvas, box: Box, snapshot: PolicySnapshot) -> None:
    channels = snapshot.encoding.channels
    if channels[0].levels:
        heatmap.draw_levels(canvas, box, channels[0].levels)
        return
    heatmap.draw_scale(canvas, box, "0", "1")
    if any(channel.signed for channel in channels):
        heatmap.draw_scale(canvas, box, "−1", "+1", signed=True)
    canvas.text("green: its head, pointing ahead" if snapshot.heading else "green: where it stands", box, TINY, GOOD, 1)


def _mark_tile(canvas: Canvas, snapshot: PolicySnapshot, places: list[Box], grid: Grid, tile: Tile) -> None:
    if 0 <= tile[0] < grid.columns and 0 <= tile[1] < grid.rows:
        canvas.outline(grid.cell(*tile), WHITE, 2)
    cell = snapshot.cell_of(tile)
    for channel, place in zip(snapshot.encoding.channels, places, strict=True):
        if cell and not channel.columns:
            canvas.outline(channel_maps.cell_box(place, channel.shape, *cell).inset(-1), WHITE)


def _read_out(ui: Ui, snapshot: PolicySnapshot, places: list[Box], grid: Grid) -> str:
    """Marks what is pointed at, and returns its values."""
    tile = grid.under(ui.pointer)
    for channel, part, place in zip(snapshot.encoding.channels, snapshot.parts, places, strict=True):
        if not place.has(ui.pointer):
            continue
        row, column = channel_maps.cell_under(place, channel.shape, ui.pointer)
        if channel.columns:
            ui.canvas.outline(channel_maps.cell_box(place, channel.shape, row, column), WHITE)
            return f"{snapshot.row_names(channel)[row]} {channel.columns[column]} = {figure(part[row, column])}".strip()
        x, y = snapshot.tiles
        tile = (int(x[row, column]), int(y[row, column]))
    if tile is None:
        return ""
    _mark_tile(ui.canvas, snapshot, places, grid, tile)
    return snapshot.values_at(tile)


def explain_channels(ui: Ui, snapshot: PolicySnapshot, places: list[Box]) -> None:
    for channel, place in zip(snapshot.encoding.channels, places, strict=True):
        ui.explain(channel_maps.with_caption(place), f"{channel.name}: {channel.about}")


def draw_observation(
    ui: Ui, box: Box, snapshot: PolicySnapshot, grid: Grid, title: str = "What the network sees"
) -> None:
    """Pointing at a tile, on the board or in a map, marks it in all of them and gives its values."""
    canvas = ui.canvas
    ui.explain(box, ABOUT_TURNED if snapshot.is_turned else ABOUT_OBSERVATION)
    inside = widgets.panel(canvas, box, title)
    has_many_levels = len(snapshot.encoding.channels[0].levels) > LEVELS_ON_A_LINE
    foot = inside.cut_bottom(32 if has_many_levels else 18, 4)
    places = channel_maps.lay_out(snapshot.encoding.channels, inside.inset(5, 0))
    explain_channels(ui, snapshot, places)

    def paint(layer: Canvas) -> None:
        channel_maps.draw_channels(layer, places, snapshot, snapshot.parts)

    canvas.layer("observation", snapshot, inside, PANEL, paint)
    if values := _read_out(ui, snapshot, places, grid):
        canvas.text(values, foot, TINY, TEXT)
    else:
        _draw_legend(canvas, foot, snapshot)


def action_values_height(snapshot: PolicySnapshot | None) -> float:
    return 46 + 18 * (len(snapshot.actions()) if snapshot else 4)


def draw_action_values(
    ui: Ui,
    box: Box,
    snapshot: PolicySnapshot | None,
    chosen: int | None = None,
    chances: Array | None = None,
    title: str = "What it wants",
) -> Box:
    """A bar for each action, greyed where the mask rules it out. Returns the room left below."""
    canvas = ui.canvas
    inside = widgets.panel(canvas, box, title)
    if snapshot is None or (output := snapshot.output) is None:
        canvas.paragraph("Only a trained bot that is still playing has action values.", inside, SMALL, FAINT)
        return inside
    ui.explain(box, ABOUT_CHANCES if output.as_probabilities else ABOUT_Q_VALUES)
    values = output.values[0]
    low, high = (0, 1) if output.as_probabilities else (np.nanmin(values), np.nanmax(values))
    if chosen is None:
        chosen = int(np.nanargmax(values))
    height = min(inside.h / len(snapshot.actions()), 25)
    for action in snapshot.actions():
        row = inside.cut_top(height)
        value = values[action]
        is_allowed = output.action_mask[0, action]
        colour = TEXT if action == chosen else MUTED
        style = STRONG._replace(size=14) if action == chosen else SMALL
        canvas.text(snapshot.action_name(action), row.cut_left(58), style, colour if is_allowed else FAINT)
        if chances is not None and not output.as_probabilities:
            canvas.text(f"{chances[action]:.0%}", row.cut_right(34), TINY, MUTED, 1)
        if not is_allowed:
            ui.explain(row, ABOUT_MASKED)
            canvas.fill(row.centred(row.w, 14), RAISED, 4)
            canvas.text("masked", row, TINY, FAINT, 0.5)
            continue
        number = f"{value:.0%}" if output.as_probabilities else figure(value)
        canvas.text(number, row.cut_right(44, 4), LABEL, colour, 1)
        bar = row.centred(row.w, 12)
        bar.w = 4 + (bar.w - 4) * (value - low) / max(high - low, 1e-9)
        canvas.fill(bar, ui.accent if action == chosen else mix(LINE, ui.accent, 0.25), 4)
    inside.cut_top(6)
    return inside


def draw_beside(
    ui: Ui, box: Box, snapshot: PolicySnapshot, grid: Grid, name: str, actions: tuple[str, ...], made: int | None = None
) -> None:
    """Both panels, one above the other. `made` is a move that someone else made here, out of `actions`."""
    hint = box.cut_bottom(36, 4)
    if snapshot.output:
        title = f"What {name} wants"
        if made is not None:
            title += f" · the move made was {snapshot.action_name(made) if snapshot.is_turned else actions[made]}"
        draw_action_values(ui, box.cut_bottom(action_values_height(snapshot), GAP), snapshot, made, title=title)
    title = f"What {name} sees" if snapshot.output else f"{name}, in the paper's encoding"
    draw_observation(ui, box, snapshot, grid, title)
    widgets.hint_line(ui, hint.inset(4, 0))
