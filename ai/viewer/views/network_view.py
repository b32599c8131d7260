"""Inside the network: its hidden units as it plays, and what one of them responds to."""

import math
from dataclasses import dataclass

import numpy as np

from ai.agents.bot import Bot
from ai.viewer.games.playback import Playback
from ai.viewer.views import board, summary
from ai.viewer.views.viewing import Viewing
from game.core.kernel import Array
from game.options.formatting import figure
from game.ui.board import channel_maps, policy_panels
from game.ui.toolkit import heatmap, widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas, disc
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import FAINT, GAP, MUTED, PANEL, RAISED, SMALL, TEXT, TINY, WHITE

CAPTION = 20
SHADES = 24
ABOUT_UNITS = "Each dot is a hidden unit: a weighted sum of the layer before. It is bright when it fires. Choose one."
ABOUT_MAPS = "Each picture is a feature map: one small filter, slid over the whole board. Choose one."
ABOUT_WEIGHTS = "Orange inputs excite this unit and blue ones quieten it. Drag the timeline to see them being learned."
UNIT_COLOURS = [RAISED, *(heatmap.colour_of(0.2 + 0.8 * shade / SHADES) for shade in range(1, SHADES + 1))]


@dataclass(frozen=True)
class LayerGrid:
    """Where one layer's units, or its feature maps, are drawn."""

    box: Box
    count: int
    columns: int
    width: float
    height: float

    @classmethod
    def within(cls, box: Box, values: Array) -> "LayerGrid":
        count = len(values)
        aspect = values.shape[2] / values.shape[1] if values.ndim == 3 else 1

        def height_for(columns: int) -> float:
            return min(box.w / columns / aspect, box.h / math.ceil(count / columns), 40)

        columns = max(range(1, min(count, 80) + 1), key=lambda columns: (height_for(columns), columns))
        return cls(box, count, columns, height_for(columns) * aspect, height_for(columns))

    def cell(self, unit: int) -> Box:
        row, column = divmod(unit, self.columns)
        return Box(self.box.x + column * self.width, self.box.y + row * self.height, self.width, self.height)

    def unit_at(self, point: tuple[float, float]) -> int:
        column = min(int((point[0] - self.box.x) / self.width), self.columns - 1)
        return min(max(int((point[1] - self.box.y) / self.height) * self.columns + column, 0), self.count - 1)


def _paint_layer(canvas: Canvas, grid: LayerGrid, values: Array) -> None:
    """Brightness is relative to the layer's highest value in this turn."""
    shares = np.sqrt(values / max(float(values.max()), 1e-6))
    if values.ndim == 3:
        for unit, colours in enumerate(heatmap.colours(shares)):
            heatmap.paint(canvas, grid.cell(unit).inset(1), colours)
        return
    rows, columns = np.divmod(np.arange(grid.count), grid.columns)
    left, top = canvas.pixel((grid.box.x + grid.width * 0.1, grid.box.y + grid.height * 0.1))
    places = np.column_stack([left + columns * grid.width * canvas.scale, top + rows * grid.height * canvas.scale])
    dots = [disc(round(grid.width * 0.8 * canvas.scale), colour) for colour in UNIT_COLOURS]
    shades = np.ceil(shares * SHADES).astype(int).clip(0, SHADES).tolist()
    canvas.surface.fblits([(dots[shade], place) for shade, place in zip(shades, places.tolist(), strict=True)])


class NetworkView:
    title = "Network"
    key = "I"
    about = "Inside the network: its hidden units lighting up as it plays, and what each responds to."

    def __init__(self, viewing: Viewing) -> None:
        self.viewing = viewing
        self.layer = 0
        self.unit = 0
        self.activations: list[Array] = []
        self._subject: object = None  # the turn that they are for
        self._board: board.BoardPanel | None = None

    def commands(self) -> list[Command]:
        return [Command("U", "Brightest unit", self._choose_brightest)]

    def step(self) -> None:
        self.viewing.step()

    def update(self, seconds: float) -> None:
        self.viewing.play(seconds, may_hurry=False)

    def _choose(self, layer: int, unit: int) -> None:
        self.layer = layer
        self.unit = unit % len(self.activations[layer])

    def _choose_brightest(self) -> None:
        if self.activations:
            values = self.activations[self.layer]
            self._choose(self.layer, int(values.reshape(len(values), -1).sum(axis=1).argmax()))

    def _draw_layer(self, ui: Ui, box: Box, layer: int) -> None:
        canvas = ui.canvas
        values = self.activations[layer]
        is_convolution = values.ndim == 3
        ui.explain(box, ABOUT_MAPS if is_convolution else ABOUT_UNITS)
        caption = box.cut_top(CAPTION)
        grid = LayerGrid.within(box, values)

        def adjust(step: int) -> None:
            self._choose(layer, self.unit + step if layer == self.layer else 0)

        def point(_: float) -> None:
            self._choose(layer, grid.unit_at(ui.pointer))

        focused = ui.add(Spot(f"layer {layer + 1}", box, adjust=adjust, point=point, drags=True))
        words = f"Layer {layer + 1}: {len(values)} {'feature maps' if is_convolution else 'units'}"
        canvas.text(words, caption, TINY, ui.accent if focused else TEXT)
        canvas.layer(("units", layer), self._subject, box, PANEL, lambda own: _paint_layer(own, grid, values), True)
        if layer == self.layer:
            canvas.outline(grid.cell(self.unit), WHITE, 1.5)

    def _draw_layers(self, ui: Ui, box: Box) -> None:
        inside = widgets.panel(ui.canvas, box, "Hidden layers, from the inputs to the actions")
        heatmap.draw_scale(ui.canvas, inside.cut_bottom(18, 4), "silent", "firing most")
        sizes = [math.sqrt(len(values)) * (2 if values.ndim == 3 else 1) for values in self.activations]
        for layer, place in enumerate(inside.rows(*sizes, gap=4)):
            self._draw_layer(ui, place, layer)

    def _draw_weights(self, ui: Ui, box: Box, playback: Playback, bot: Bot) -> None:
        canvas = ui.canvas
        policy = playback.policy
        values = self.activations[self.layer]
        is_map = values.ndim == 3
        has_convolutions = self.activations[0].ndim == 3
        ui.explain(box, ABOUT_WEIGHTS)
        title = f"What {'map' if is_map else 'unit'} {self.unit + 1} of layer {self.layer + 1} responds to"
        inside = widgets.panel(canvas, box, title)
        canvas.text(_method_text(has_convolutions, is_map, self.layer), inside.cut_top(14, 4), SMALL, MUTED)
        if not is_map:
            canvas.text(f"now {figure(values[self.unit])}", widgets.panel_room(box).cut_top(20), SMALL, MUTED, 1)
        room = inside.inset(0)
        legend = room.cut_bottom(18, 4)
        enlarged = room.cut_bottom(room.h * 0.48, 4) if is_map else None
        places = channel_maps.lay_out(policy.encoding.channels, room.inset(5, 0))
        policy_panels.explain_channels(ui, policy, places)

        def paint(layer: Canvas) -> None:
            weights = bot.network.input_weights(self.layer, self.unit, policy.inputs)
            scale = max(float(np.percentile(np.abs(weights), 99.5)), 1e-9)
            channel_maps.draw_channels(layer, places, policy, policy.encoding.split(weights / scale), signed=True)
            heatmap.draw_scale(layer, legend, f"quietens {figure(-scale)}", f"{figure(scale)} excites", True, 90)
            if enlarged:
                _paint_enlarged(layer, enlarged, values[self.unit])

        subject = (self._subject if has_convolutions or not policy.is_turned else bot, self.layer, self.unit)
        canvas.layer("weights", subject, inside, PANEL, paint, throttled=True)

    def draw_motion(self, ui: Ui) -> bool:
        playback = self.viewing.playback
        if self._board is None or playback is None or playback.policy is not self._subject:
            return False
        self._board.redraw(ui)
        return True

    def draw(self, ui: Ui, box: Box) -> None:
        viewing = self.viewing
        playback = viewing.playback
        if playback is None:
            board.draw_waiting(ui.canvas, box, viewing.feed)
            return
        if playback.bot is None:
            board.draw_no_weights(ui.canvas, box)
            return
        if self._subject is not playback.policy:
            self._subject = playback.policy
            self.activations = playback.bot.network.activations(playback.policy.inputs)
            self._choose(min(self.layer, len(self.activations) - 1), self.unit)
        game, layers, weights = box.columns(1, 0.95, 1.3)
        wants = game.cut_bottom(policy_panels.action_values_height(playback.policy), GAP)
        self._board = board.BoardPanel(game, playback, viewing.overlay, summary.moment_text(viewing.show))
        self._board.draw(ui)
        policy_panels.draw_action_values(ui, wants, playback.policy)
        self._draw_layers(ui, layers)
        self._draw_weights(ui, weights, playback, playback.bot)


def _method_text(has_convolutions: bool, is_map: bool, layer: int) -> str:
    if is_map:
        return "Its gradient in this turn, at its brightest cell."
    if has_convolutions:
        return "Its gradient in this turn."
    if layer:
        return "Its weights, multiplied back through the layers before."
    return "Its weights on each input."


def _paint_enlarged(canvas: Canvas, box: Box, feature_map: Array) -> None:
    caption = box.cut_top(CAPTION)
    rows, columns = feature_map.shape
    cell = min(box.w / columns, box.h / rows)
    place = box.centred(cell * columns, cell * rows)
    caption.cut_left(place.x - caption.x)
    if feature_map.any():
        canvas.text("the map itself", caption, TINY, TEXT)
    else:
        canvas.text("the map is silent", caption, TINY, FAINT)
    heatmap.draw_heatmap(canvas, place, feature_map / max(float(feature_map.max()), 1e-6), signed=False)
