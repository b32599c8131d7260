"""What lies round and over a game's board: the clock, notices, name tags and the countdown."""

import math
import re
from collections.abc import Sequence

from game.options.formatting import duration, signed
from game.session.turn_loop import TurnLoop
from game.ui.board.stage import Stage
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.theme import BACK, BAD, HEADING, LABEL, LOGO, MUTED, PANEL, STRONG, TEXT, TITLE, WARN, Colour, mix

COUNTDOWN_RADIUS = 54
URGENT = 10  # seconds
CLOCK = TITLE._replace(size=21)
CAUSES = {  # by ending
    "own bomb": "Caught in your own blast",
    "wall": "You hit a wall",
    "own body": "You ran into yourself",
    "starved": "Too long without food",
    "the tide": "Caught by the tide",
    "head-on": "A head-on crash",
}


def listed(names: Sequence[str]) -> str:
    """Ana, Bo and Cy"""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def turns_left(loop: TurnLoop, stage: Stage) -> int | None:
    """None where the clock counts up: in a game with no deadline, and in a baseline, as it always has."""
    deadline = stage.deadline()
    if not deadline or loop.session.spec.length.measured:
        return None
    return max(deadline - loop.match.turn, 0)


def clock_text(loop: TurnLoop, left: int | None) -> str:
    if loop.turn_by_turn:
        return f"turn {loop.match.turn}" if left is None else f"{left} turns left"
    return duration(loop.match.turn / loop.pace if left is None else math.ceil(left / loop.pace))


def cause_of_death(stage: Stage, player: int) -> str:
    """Empty for a player who is not out."""
    match = stage.match
    if match.playing(player) or player in match.winners():
        return ""
    rivals = [match.setup.names[killer] for killer in match.killers(player) if killer != player]
    if rivals:
        return f"Knocked out by {listed(rivals)}"
    ending = match.outcome(player).ending
    return CAUSES.get(ending, ending.capitalize())


def draw_clock(canvas: Canvas, corner: Box, loop: TurnLoop, stage: Stage) -> None:
    """Takes its room off the right of `corner`, as `draw_best` does."""
    left = turns_left(loop, stage)
    text = clock_text(loop, left)
    is_urgent = left is not None and left <= URGENT * loop.pace
    plate = corner.cut_right(canvas.width(re.sub(r"\d", "0", text), CLOCK) + 20, 14)
    canvas.fill(plate.inset(0, 2), mix(PANEL, BAD, 0.25) if is_urgent else PANEL, 10)
    canvas.text(text, plate, CLOCK, BAD if is_urgent else TEXT, 0.5)


def draw_best(canvas: Canvas, corner: Box, best: int, score: int) -> None:
    if score > max(best, 0):  # a best below zero would be passed before the first move
        width = canvas.text(f"Past your best of {signed(str(best))}", corner, STRONG, WARN, 1)
    else:
        width = canvas.text(f"Best {signed(str(best))}", corner, STRONG, MUTED, 1)
    corner.cut_right(width, 20)


def draw_advice(canvas: Canvas, box: Box, advice: str, colour: Colour) -> None:
    plate = box.centred(min(canvas.width(advice, HEADING) + 48, box.w), box.h)
    canvas.rimmed(plate, mix(BACK, colour, 0.16), box.h / 2, colour, 1.5)
    canvas.text(advice, plate, HEADING, TEXT, 0.5)


def draw_name_tag(canvas: Canvas, stage: Stage, player: int, words: str) -> None:
    board, _ = stage.match.place(player)
    grid = stage.grids[board]
    x, y = stage.match.position(player)
    offset = max(0.85, 24 / grid.tile)  # tiles
    cell = grid.cell(x, y + offset if y == 0 else y - offset)
    tag = cell.centred(min(canvas.width(words, LABEL), 200) + 14, 22)
    tag.x = max(min(tag.x, grid.box.right - tag.w), grid.box.x)
    canvas.fill(tag, stage.colour(player), 11)
    canvas.text(words, tag.inset(6, 0), LABEL, BACK, 0.5)


def draw_countdown(canvas: Canvas, stage: Stage, player: int, count: int, colour: Colour) -> None:
    """In the middle of the player's board, unless it would hide them there."""
    board, _ = stage.match.place(player)
    grid = stage.grids[board]
    centre = grid.box.centre
    if grid.cell(*stage.match.position(player)).inset(-COUNTDOWN_RADIUS - grid.tile).has(centre):
        centre = grid.box.at(0.2, 0.5)
    canvas.dot(centre, COUNTDOWN_RADIUS, colour)
    canvas.dot(centre, COUNTDOWN_RADIUS - 4, BACK)
    canvas.text(str(count), Box(*centre, 0, 0).centred(100, 100), LOGO, TEXT, 0.5)
