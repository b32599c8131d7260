"""What the three kinds of environment share: a table, its encoding and spaces, seeding and rendering."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from ai.roster import load_player
from game.catalog import read_settings
from game.engine import View
from game.errors import UserError, pick
from game.kernel import Array
from game.players import escape_mask
from game.table import Table

if TYPE_CHECKING:
    from game.ui.camera import Camera

RENDER_MODES = ["rgb_array", "human"]


class Arena:
    def __init__(
        self,
        count: int,
        encoding: str,
        opponent: str | Sequence[str],
        render_mode: str | None,
        settings: dict[str, Any],
    ) -> None:
        self.settings = read_settings(settings)
        self.table = table = Table(self.settings, count)
        self.encoding = table.engine.encodings[pick(encoding, table.engine.encodings, "encoding")](self.settings)
        self.render_mode = render_mode and pick(render_mode, RENDER_MODES, "render_mode")
        lowest = -1 if any(channel.signed for channel in self.encoding.channels) else 0
        self.observation_space = spaces.Box(lowest, self.encoding.highest, self.encoding.shape, np.float32)
        self.action_space = spaces.Discrete(self.encoding.outputs)
        names = [opponent] if isinstance(opponent, str) else list(opponent)
        if not 0 < len(names) < max(table.seats, 2):
            raise UserError(f"opponent takes one player, or one for each other seat, not {len(names)}.")
        seated = zip(names, table.seats_dealt(len(names)), strict=True)
        self.rivals = [(load_player(name, self.settings), seats) for name, seats in seated if seats.any()]
        self.view = table.view(table.everyone, 0)
        self.sight = self.encoding.blank(count)
        self._camera: Camera | None = None

    def deal(self, games: Array, random: np.random.Generator) -> None:
        self.table.deal(games, random.bit_generator.random_raw(len(games)).view(np.int64))

    def observe(self) -> Array:
        """Seat 0's observation in every game, in a new array."""
        observation = np.empty((len(self.view.games), *self.encoding.shape), np.float32)
        flat = observation.reshape(len(observation), -1)
        self.encoding.fill(
            self.view.states, self.view.games, self.view.seats, flat, self.sight.allowed, self.sight.meaning
        )
        return observation

    def masks(self, view: View) -> Array:
        return escape_mask(self.settings, view, self.encoding.see(view).meaning)

    def render(self, game: int = 0) -> Array | None:
        if self.render_mode is None:
            return None
        if self._camera is None:
            from game.ui.camera import Camera

            self._camera = Camera(self.settings, on_screen=self.render_mode == "human")
        return self._camera.shoot(self.table.states[game])

    def close(self) -> None:
        if self._camera:
            self._camera.close()
            self._camera = None
