"""A match on show: its boards, gliding from one turn to the next, and its players' cards."""

import importlib
import math
from collections.abc import Callable, Sequence

from game.core.kernel import Array
from game.core.settings import Settings
from game.options.formatting import signed
from game.session.match import Match
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Grid, Scene
from game.ui.toolkit.theme import FAINT, GAP, LINE, MUTED, PANEL, RADIUS, SMALL, STRONG, TEXT, TITLE, WARN, Colour

CARD = 54


def scene_for(settings: Settings, board: int) -> Scene:
    return importlib.import_module(f"game.{settings.game}.drawing").Scene(board)


class Stage:
    def __init__(self, match: Match) -> None:
        self.scenes = [scene_for(match.settings, board) for board in range(match.setup.boards)]
        self.grids: dict[int, Grid] = {}  # where each board was last drawn
        self.tints: dict[int, Callable[[Canvas, Grid], None]] = {}  # by board; drawn between ground and pieces
        self.now = 0.0
        self.show(match)

    def show(self, match: Match) -> None:
        """Jumps to this position."""
        self.match = match
        self.before = match.batch.states.copy()
        self.glide = 1.0

    def play(self, actions: Array) -> set[str]:
        """Plays a turn, and returns its sounds."""
        self.before = self.match.batch.states.copy()
        self.glide = 0.0
        self.match.play(actions)
        boards = zip(self.scenes, self.before, self.match.batch.states, strict=True)
        return {sound for scene, before, after in boards for sound in scene.notice(before, after, self.now)}

    def advance(self, seconds: float, pace: float) -> bool:
        """Lets time pass at `pace` turns a second. Returns whether the next turn is due."""
        self.now += seconds
        self.glide = min(self.glide + seconds * pace, 1 + seconds * pace)
        return self.glide >= 1

    def play_on_time(self, actions: Array) -> set[str]:
        """Like `play`, but keeps the part of a frame by which the turn was late, so the pace is exact."""
        late = min(max(self.glide - 1, 0), 0.5)
        sounds = self.play(actions)
        self.glide = late
        return sounds

    def draw(self, canvas: Canvas, box: Box, calm: bool = False, board: int = 0) -> None:
        scene = self.scenes[board]
        before = self.before[board]
        after = self.match.batch.states[board]
        grid = Grid.within(canvas, box.inset(4), int(after["width"]), int(after["height"]))
        self.grids[board] = grid
        glide = 1 if calm else min(self.glide, 1)
        canvas.outline(grid.box.inset(-3), LINE, 3.5)
        scene.draw_ground(canvas, grid, before, after, glide)
        if tint := self.tints.get(board):
            tint(canvas, grid)
        scene.draw(canvas, grid, before, after, glide, self.now, calm)

    def alert(self, player: int = 0) -> str:
        board, _ = self.match.place(player)
        return self.scenes[board].alert(self.match.batch.states[board])

    def draw_card(
        self,
        canvas: Canvas,
        box: Box,
        player: int,
        note: str = "",
        wins: tuple[int, int] = (0, 0),
        ground: Colour = PANEL,
    ) -> None:
        """`wins` is the rounds won, and the number needed."""
        match = self.match
        board, seat = match.place(player)
        scene = self.scenes[board]
        out = not match.playing(player) and player not in match.winners()
        canvas.fill(box, ground, RADIUS)
        inside = box.inset(10, 0).centred(box.w - 20, 40)
        scene.draw_portrait(canvas, inside.cut_left(38, 8), seat)
        top, bottom = inside.rows(1.15, 1, gap=0)
        score = signed(str(match.score(player)))
        top.cut_right(canvas.text(score, top, TITLE._replace(size=20), FAINT if out else TEXT, 1), 8)
        canvas.text(match.setup.names[player], top, STRONG, FAINT if out else scene.colour(seat))
        won, needed = wins
        if needed > 1:
            for number in reversed(range(needed)):
                canvas.dot(bottom.cut_right(10, 2).centre, 4, WARN if number < won else LINE)
        words = note or (match.outcome(player).ending if out else scene.details(match.batch.states[board], seat))
        canvas.text(words, bottom, SMALL, MUTED)

    def draw_with_cards(
        self,
        canvas: Canvas,
        box: Box,
        calm: bool = False,
        notes: Sequence[str] = (),
        wins: Sequence[int] = (),
        needed: int = 0,
    ) -> None:
        """Two boards go side by side or one above the other, whichever leaves them larger."""
        batch = self.match.batch
        shares = [1] * len(self.scenes)
        aspect = int(batch.states["width"][0]) / int(batch.states["height"][0])
        layouts = (
            [arrange(cell, aspect, batch.seats) for cell in cells]
            for cells in (box.columns(*shares), box.rows(*shares))
        )

        def board_height(layout: list[tuple[Box, list[Box]]]) -> float:
            room, _ = layout[0]
            return min(room.w / aspect, room.h)

        for board, (room, cards) in enumerate(max(layouts, key=board_height)):
            for player, card in enumerate(cards[: batch.seats], board * batch.seats):
                note = notes[player] if notes else ""
                won = wins[player] if wins else 0
                self.draw_card(canvas, card, player, note, (won, needed))
            self.draw(canvas, room, calm, board)


def arrange(box: Box, aspect: float, players: int) -> tuple[Box, list[Box]]:
    """Room for a board, and for its players' cards beside it or above it."""
    if players > 1 and min((box.w - 250) / aspect, box.h) >= min(box.w / aspect, box.h - 2 * CARD):
        room = box.centred(min(box.h * aspect + 250, box.w), min(box.h, (box.w - 250) / aspect))
        column = room.cut_left(238, GAP)
        return room, [column.cut_top(CARD + 8, 8) for _ in range(players)]
    lines = 2 if players > 2 else 1
    height = min(box.h - lines * (CARD + 8), box.w / aspect)
    room = box.centred(max(height * aspect, min(box.w, 420 if players > 1 else 0)), height + lines * (CARD + 8))
    shares = [1] * math.ceil(players / lines)
    return room, [card for _ in range(lines) for card in room.cut_top(CARD, 8).columns(*shares)]
