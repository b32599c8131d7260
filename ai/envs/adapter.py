"""What the three kinds of environment share: a batch of games, its encoding and spaces, opponents and rendering."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium import spaces

from ai.agents.aids import aided_mask
from ai.agents.registry import load_player
from game.catalog import settings_class
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import ExternalPlayer, Player
from game.core.view import View
from game.options.errors import UserError, pick

if TYPE_CHECKING:
    from game.ui.board.camera import Camera

RENDER_MODES = ["rgb_array", "human"]
V0_RULES = 1  # the version of the rules behind every `v0` name, so that published results stay comparable


def draw_seeds(rng: np.random.Generator, count: int) -> Array:
    return rng.bit_generator.random_raw(count).view(np.int64)


class Opponent(NamedTuple):
    player: Player
    seats: Array  # a mask of those that it takes


class Adapter:
    """Holds no numpy view of the batch, since a view comes loose when it is copied."""

    def __init__(
        self,
        count: int,
        encoding: str,
        opponent: str | Sequence[str],
        render_mode: str | None,
        settings: dict[str, Any],
    ) -> None:
        options = dict(settings)
        self.settings = settings_class(options.pop("game")).of(options)
        self.batch = GameBatch(self.settings, count)
        self.encoding = self.settings.encoding(encoding)
        self.render_mode = render_mode and pick(render_mode, RENDER_MODES, "render_mode")
        lowest = -1 if any(channel.signed for channel in self.encoding.channels) else 0
        self.observation_space = spaces.Box(lowest, self.encoding.highest, self.encoding.shape, np.float32)
        self.action_space = spaces.Discrete(self.encoding.outputs)
        self.opponents = self._load_opponents([opponent] if isinstance(opponent, str) else list(opponent))
        self._camera: Camera | None = None

    def _load_opponents(self, names: list[str]) -> list[Opponent]:
        if not 0 < len(names) < max(self.batch.seats, 2):
            raise UserError(f"opponent takes one player, or one for each other seat, not {len(names)}.")
        seated = zip(names, self.batch.opponent_seats(len(names)), strict=True)
        return [Opponent(load_player(name, self.settings), seats) for name, seats in seated if seats.any()]

    def __getstate__(self) -> dict[str, Any]:
        """A copy opens its own window, if it renders."""
        return vars(self) | {"_camera": None}

    def reset(self, games: Array, rng: np.random.Generator) -> None:
        self.batch.reset(games, draw_seeds(rng, len(games)))

    def agent_view(self) -> View:
        """Seat 0 of every game."""
        return self.batch.view(self.batch.all_games, 0)

    def action_masks(self, view: View) -> Array:
        return aided_mask(self.settings, self.encoding, view, self.encoding.observe(view))

    def info_columns(self) -> dict[str, Array]:
        """Live views of what `info` reports, by game."""
        facts = {name: self.batch.states[name] for name in self.batch.engine.facts}
        return {"score": self.batch.scores[:, 0]} | facts

    def render(self, game: int = 0) -> Array | None:
        if self.render_mode is None:
            return None
        if self._camera is None:
            from game.ui.board.camera import Camera

            self._camera = Camera(self.settings, on_screen=self.render_mode == "human")
        return self._camera.shoot(self.batch.states[game])

    def close(self) -> None:
        for opponent in self.opponents:
            if isinstance(opponent.player, ExternalPlayer):
                opponent.player.close()
        if self._camera:
            self._camera.close()
            self._camera = None
