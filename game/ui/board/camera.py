"""Pictures of a bare board, as arrays or in a plain window, for the environments to render."""

import pygame

from game.core.kernel import Array, Record
from game.core.settings import Settings
from game.ui.board.stage import scene_for
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.display import require_display
from game.ui.toolkit.grid import Grid

LONGEST_SIDE = 640  # pixels


class Camera:
    def __init__(self, settings: Settings, on_screen: bool) -> None:
        if on_screen:
            require_display()
        self.settings = settings
        self.on_screen = on_screen
        self._window: pygame.Window | None = None
        self._clock = pygame.Clock()

    def shoot(self, state: Record) -> Array | None:
        """Shows the board at the game's pace, or returns it by row, column and colour."""
        columns, rows = int(state["width"]), int(state["height"])
        tile = LONGEST_SIDE // max(columns, rows) // 2 * 2  # even, as video encoders need
        canvas = Canvas(pygame.Surface((columns * tile, rows * tile)), 1)
        scene = scene_for(self.settings, 0)
        grid = Grid(canvas.box, columns, rows)
        scene.draw_ground(canvas, grid, state, state, 1)
        scene.draw(canvas, grid, state, state, 1, 0, calm=True)
        if not self.on_screen:
            return pygame.surfarray.array3d(canvas.surface).swapaxes(0, 1).copy()
        self._window = self._window or pygame.Window(str(self.settings), canvas.surface.size)
        pygame.event.pump()
        shown = self._window.get_surface()  # a dense display gives it more pixels than were asked for
        shown.blit(pygame.transform.smoothscale(canvas.surface, shown.size))
        self._window.flip()
        self._clock.tick(self.settings.pace)
        return None

    def close(self) -> None:
        if self._window:
            self._window.destroy()
