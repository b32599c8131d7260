"""What the three kinds of environment share: a table, its encoding and spaces, seeding and rendering."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from ai.agents.registry import load_player
from game.catalog import read_settings
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import lookahead_mask
from game.core.view import View
from game.options.errors import UserError, pick

if TYPE_CHECKING:
    from game.ui.board.camera import Camera

RENDER_MODES = ["rgb_array", "human"]


class Adapter:
    def __init__(
        self,
        count: int,
        encoding: str,
        opponent: str | Sequence[str],
        render_mode: str | None,
        settings: dict[str, Any],
    ) -> None:
        self.settings = read_settings(settings)
        self.batch = batch = GameBatch(self.settings, count)
        self.encoding = batch.engine.encodings[pick(encoding, batch.engine.encodings, "encoding")](self.settings)
        self.render_mode = render_mode and pick(render_mode, RENDER_MODES, "render_mode")
        lowest = -1 if any(channel.signed for channel in self.encoding.channels) else 0
        self.observation_space = spaces.Box(lowest, self.encoding.highest, self.encoding.shape, np.float32)
        self.action_space = spaces.Discrete(self.encoding.outputs)
        names = [opponent] if isinstance(opponent, str) else list(opponent)
        if not 0 < len(names) < max(batch.seats, 2):
            raise UserError(f"opponent takes one player, or one for each other seat, not {len(names)}.")
        seated = zip(names, batch.opponent_seats(len(names)), strict=True)
        self.rivals = [(load_player(name, self.settings), seats) for name, seats in seated if seats.any()]
        self.view = batch.view(batch.all_games, 0)
        self.latest = self.encoding.blank(count)
        self._camera: Camera | None = None

    def reset(self, games: Array, random: np.random.Generator) -> None:
        self.batch.reset(games, random.bit_generator.random_raw(len(games)).view(np.int64))

    def observe(self) -> Array:
        """Seat 0's observation in every game, in a new array."""
        observation = np.empty((len(self.view.games), *self.encoding.shape), np.float32)
        flat = observation.reshape(len(observation), -1)
        self.encoding.fill(
            self.view.states, self.view.games, self.view.seats, flat, self.latest.action_mask, self.latest.action_map
        )
        return observation

    def masks(self, view: View) -> Array:
        return lookahead_mask(self.settings, view, self.encoding.observe(view).action_map)

    def render(self, game: int = 0) -> Array | None:
        if self.render_mode is None:
            return None
        if self._camera is None:
            from game.ui.board.camera import Camera

            self._camera = Camera(self.settings, on_screen=self.render_mode == "human")
        return self._camera.shoot(self.batch.states[game])

    def close(self) -> None:
        if self._camera:
            self._camera.close()
            self._camera = None
