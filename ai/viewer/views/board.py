"""The board of the game on show, with the learner and its window marked."""

import functools
from dataclasses import dataclass

import numpy as np

from ai.viewer.feed import Feed
from ai.viewer.games.playback import Playback
from ai.viewer.story import glossary
from game.core.settings import Settings
from game.core.view import WON
from game.options.formatting import signed
from game.ui.board.overlay import Overlay
from game.ui.board.policy_snapshot import PolicySnapshot
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.theme import BACK, BAD, GOOD, HEADING, LABEL, MUTED, PANEL, STRONG, TEXT, WARN, WHITE, Colour, mix

ABOUT = "The tagged player is the network that is learning. It sees the bright part of the board in detail."
ABOUT_RIVALS = " Its rivals follow a fixed script."
CORNER = 4  # how far into a panel its rounded corners reach
TAG_ROOM = 14  # above the board, for the tag of a learner in the top row


def ending_colour(settings: Settings, won: bool) -> Colour:
    """Alone on the board, even a fine game ends in a crash, so that is not drawn as a defeat."""
    if won:
        return GOOD
    return BAD if settings.has_opponents else MUTED


def _gliding_position(playback: Playback, calm: bool) -> tuple[float, float]:
    before = playback.stage.before[0]
    start_x = float(np.ravel(before["x"])[0])
    start_y = float(np.ravel(before["y"])[0])
    x, y = playback.match.position(0)
    glide = 1 if calm else min(playback.stage.glide * 1.3, 1)
    return start_x + (x - start_x) * glide, start_y + (y - start_y) * glide


def _draw_window(canvas: Canvas, grid: Grid, policy: PolicySnapshot, offset: Point) -> None:
    """Darkens what lies outside the maps. A window that is centred on the learner glides with it."""
    x, y = policy.tiles
    is_whole_board = x.min() <= 0 and y.min() <= 0 and x.max() >= grid.columns - 1 and y.max() >= grid.rows - 1
    if is_whole_board:
        return
    board = grid.box
    first = grid.cell(x.min() + offset[0], y.min() + offset[1])
    last = grid.cell(x.max() + offset[0], y.max() + offset[1])
    left = max(first.x, board.x)
    top = max(first.y, board.y)
    window = Box(left, top, min(last.right, board.right) - left, min(last.bottom, board.bottom) - top)
    for outside in (
        Box(board.x, board.y, board.w, window.y - board.y),
        Box(board.x, window.bottom, board.w, board.bottom - window.bottom),
        Box(board.x, window.y, window.x - board.x, window.h),
        Box(window.right, window.y, board.right - window.right, window.h),
    ):
        canvas.veil(outside, BACK, 0.45)
    canvas.outline(window, mix(MUTED, WHITE, 0.3), 1.2)


def _draw_tag(canvas: Canvas, tip: Point, text: str, colour: Colour) -> None:
    x, y = tip
    width = canvas.width(text, LABEL) + 14
    tag = Box(x - width / 2, y - 22, width, 17)
    canvas.polygon([(x - 5, y - 6), (x + 5, y - 6), (x, y)], colour)
    canvas.fill(tag, colour, 8)
    canvas.text(text, tag, LABEL, BACK, 0.5)


def _draw_ending(canvas: Canvas, grid: Grid, playback: Playback) -> None:
    """In the half of the board where the learner is not."""
    colour = ending_colour(playback.match.settings, playback.match.batch.endings[0, 0] == WON)
    text = glossary.ending_name(playback.ending).capitalize()
    is_low = playback.match.position(0)[1] >= grid.rows / 2
    card = Box(*grid.box.at(0.5, 0.22 if is_low else 0.78), 0, 0).centred(canvas.width(text, HEADING) + 36, 38)
    canvas.rimmed(card, mix(BACK, colour, 0.12), 19, colour, 1.5)
    canvas.text(text, card, HEADING, TEXT, 0.5)


@dataclass(frozen=True)
class BoardPanel:
    """A view keeps the one that it last drew, to draw its game again when nothing else has changed."""

    box: Box
    playback: Playback
    overlay: Overlay
    title: str

    def draw(self, ui: Ui, speed: float = 0) -> Grid:
        """`speed` is given when the show has chosen it."""
        ui.explain(self.box, ABOUT + (ABOUT_RIVALS if self.playback.match.settings.has_opponents else ""))
        widgets.panel(ui.canvas, self.box)
        with ui.canvas.clipped(self.box.inset(CORNER)):
            return _draw_game(ui, self, speed)

    def redraw(self, ui: Ui, speed: float = 0) -> None:
        with ui.canvas.clipped(self.box.inset(CORNER)):
            ui.canvas.fill(self.box, PANEL)
            _draw_game(ui, self, speed)


def _draw_game(ui: Ui, panel: BoardPanel, speed: float) -> Grid:
    canvas = ui.canvas
    playback = panel.playback
    overlay = panel.overlay
    match = playback.match
    stage = playback.stage
    inside = widgets.panel_room(panel.box)
    top = inside.cut_top(20, TAG_ROOM)
    score = f"{match.settings.score} {signed(str(match.score(0)))}"
    top.cut_right(max(canvas.text(score, top, STRONG, TEXT, 1), 76), 8)
    if speed >= 2.5 and not playback.over:
        top.cut_right(canvas.text(f"sped up {speed:.0f}×", top, LABEL, WARN, 1), 8)
    canvas.text(panel.title, top, LABEL, MUTED)
    policy = playback.policy
    grid = overlay.draw(canvas, inside, stage, 0, policy, functools.partial(stage.draw, canvas, calm=ui.calm))
    x, y = _gliding_position(playback, ui.calm)
    if not overlay.kind:
        _draw_window(canvas, grid, policy, (x - policy.position[0], y - policy.position[1]))
    explored = playback.transition is not None and playback.transition.explored
    tip = grid.centre(x, y - 0.45)
    _draw_tag(canvas, tip, "exploring" if explored else "learner", WARN if explored else WHITE)
    if playback.ending:
        _draw_ending(canvas, grid, playback)
    return grid


def draw_no_weights(canvas: Canvas, box: Box) -> None:
    advice = "Another program trains this run, and keeps its network to itself."
    widgets.notice(canvas, widgets.panel(canvas, box), "No weights here", advice)


def draw_waiting(canvas: Canvas, box: Box, feed: Feed) -> None:
    state = feed.status.state
    inside = widgets.panel(canvas, box)
    if feed.history or (not feed.has_looked and state != "starting"):
        widgets.notice(canvas, inside, "Loading its weights", "")
    elif state == "queued":
        widgets.notice(canvas, inside, "Waiting for a free core", "It starts when another run stops or is paused.")
    elif state in ("starting", "training"):
        advice = "Its weights start as random numbers. The very first run also compiles some code, which takes longer."
        widgets.notice(canvas, inside, "Making a new network", advice)
    else:
        widgets.notice(canvas, inside, "Nothing to play", "This run has no weights or recorded games.")
