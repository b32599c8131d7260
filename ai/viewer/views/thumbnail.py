"""One game's picture on the wall."""

import time

import pygame

from ai.viewer.games.wall import Cohort
from ai.viewer.story import glossary
from ai.viewer.views.board import ending_colour
from game.core.view import PLAYING, WON
from game.options.formatting import signed
from game.ui.board.stage import scene_for
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.theme import BACK, TEXT, TITLE, WHITE


class Thumbnail:
    """It keeps its picture, so it need be painted only when the game has moved on."""

    def __init__(self, cohort: Cohort, game: int) -> None:
        self.cohort = cohort
        self.game = game
        self.painted_at = 0.0
        self.painted_turn: int | None = None
        self._rect = pygame.Rect(0, 0, 0, 0)
        self._canvas: Canvas | None = None
        self._scene = scene_for(cohort.batch.settings, 0)

    def move_to(self, corner: tuple[int, int], size: tuple[int, int]) -> None:
        """In pixels."""
        if size != self._rect.size:
            self._canvas = None
            self.painted_turn = None
        self._rect = pygame.Rect(corner, size)

    def about(self) -> str:
        ending = self.cohort.endings[self.game]
        if ending == PLAYING:
            return ""
        words = glossary.ending_name(self.cohort.batch.settings.endings[ending - 1])
        return f"This game is over: {words}, with {signed(str(self.cohort.scores[self.game]))}."

    def paint(self, screen: Canvas) -> None:
        self._canvas = self._canvas or Canvas(pygame.Surface(self._rect.size, 0, screen.surface), screen.scale)
        canvas = self._canvas
        batch = self.cohort.batch
        state = batch.states[self.game]
        self.painted_turn = int(state["turn"])
        self.painted_at = time.perf_counter()
        grid = Grid.within(canvas, canvas.box, int(state["width"]), int(state["height"]))
        canvas.surface.fill(BACK)
        self._scene.draw_ground(canvas, grid, state, state, 1)
        self._scene.draw(canvas, grid, state, state, 1, self.painted_turn, calm=True)
        if self.cohort.endings[self.game] != PLAYING:
            self._paint_score(canvas, grid)
        elif batch.seats > 1:
            learner = canvas.pixel(grid.centre(batch.x[self.game, 0], batch.y[self.game, 0]))
            pygame.draw.aacircle(canvas.surface, WHITE, learner, grid.tile * canvas.scale * 0.72, 2)

    def _paint_score(self, canvas: Canvas, grid: Grid) -> None:
        has_won = self.cohort.endings[self.game] == WON
        colour = ending_colour(self.cohort.batch.settings, has_won)
        canvas.veil(grid.box, BACK, 0.55)
        canvas.outline(grid.box, colour, 1.5)
        style = TITLE._replace(size=min(max(grid.box.h * 0.26, 13), 24))
        canvas.text(signed(str(self.cohort.scores[self.game])), grid.box, style, colour if has_won else TEXT, 0.5)

    def show(self, screen: Canvas) -> None:
        if self._canvas:
            screen.surface.blit(self._canvas.surface, self._rect)
