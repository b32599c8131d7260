"""What the three kinds of environment share: a batch of games, its encoding and spaces, opponents and rendering."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from gymnasium import spaces

from ai.agents.aids import aided_mask
from ai.agents.registry import load_player
from ai.envs.recorded import recorded_start
from ai.envs.recorder import REPLAYED, EnvSetup, Episodes, Recorder
from ai.learners.config import Config
from game.catalog import settings_class
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import ExternalPlayer, Player
from game.core.settings import Settings
from game.core.view import View
from game.options.errors import UserError, pick
from game.storage.names import NAME_LIMIT

if TYPE_CHECKING:
    from game.ui.board.camera import Camera

RENDER_MODES = ["rgb_array", "human"]
V0_RULES = 1  # the version of the rules behind every `v0` name, so that published results stay comparable


def draw_seeds(rng: np.random.Generator, count: int) -> Array:
    return rng.bit_generator.random_raw(count).view(np.int64)


def _read_settings(given: Mapping[str, Any]) -> Settings:
    """`rules_up_to` pins a name to the versions that the rule sets had when it was registered."""
    options = dict(given)
    newest_known = options.pop("rules_up_to", None)
    settings = settings_class(options.pop("game")).of(options)
    if newest_known and "rules_version" not in options:
        return settings.but(rules_version=min(settings.rules_version, newest_known))
    return settings


def _reward_entries(reward: object) -> tuple[str, ...]:
    """As `--reward` takes them."""
    if not isinstance(reward, Mapping):
        raise UserError(f"reward takes a weight for each event, such as {{'death': -100}}, not {reward!r}.")
    return tuple(f"{event}={weight}" for event, weight in reward.items())


class Opponent(NamedTuple):
    name: str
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
        self.reward = _reward_entries(options.pop("reward", None) or {})
        hide = options.pop("hide", None) or ()
        self.settings = _read_settings(options)
        self.batch = GameBatch(self.settings, count)
        self.batch.set_reward(Config(reward=self.reward).reward_weights(self.settings))
        self.encoding = self.settings.encoding(encoding, [hide] if isinstance(hide, str) else list(hide))
        self.render_mode = render_mode and pick(render_mode, RENDER_MODES, "render_mode")
        lowest = -1 if any(channel.signed for channel in self.encoding.channels) else 0
        self.observation_space = spaces.Box(lowest, self.encoding.highest, self.encoding.shape, np.float32)
        self.action_space = spaces.Discrete(self.encoding.outputs)
        self.opponents = self._load_opponents([opponent] if isinstance(opponent, str) else list(opponent))
        self._camera: Camera | None = None
        self.recorder: Recorder | None = None

    def _load_opponents(self, names: list[str]) -> list[Opponent]:
        if not 0 < len(names) < max(self.batch.seats, 2):
            raise UserError(f"opponent takes one player, or one for each other seat, not {len(names)}.")
        seated = zip(names, self.batch.opponent_seats(len(names)), strict=True)
        return [Opponent(name, load_player(name, self.settings), seats) for name, seats in seated if seats.any()]

    def __getstate__(self) -> dict[str, Any]:
        """A copy opens its own window, if it renders, and is not recorded."""
        return vars(self) | {"_camera": None, "recorder": None}

    def reset(self, games: Array, seeds: Array, options: Mapping[str, Any] | None = None) -> None:
        """`options` may name a recorded board, which all these games then start from."""
        start = recorded_start(self.settings, options) if options else None
        if start:
            seeds = np.full_like(seeds, start.seed)
        if self.recorder:
            self.recorder.before_reset(games, seeds)
        self.batch.reset(games, seeds)
        if start:
            for actions in start.actions:
                self.batch.actions[games] = actions
                self.step(games)

    def step(self, games: Array) -> None:
        """`games` are in order."""
        self.batch.step(games)
        if self.recorder and len(games) and games[0] == REPLAYED:
            self.recorder.actions += self.batch.actions[REPLAYED].tobytes()

    def agent_view(self) -> View:
        """Seat 0 of every game."""
        return self.batch.view(self.batch.all_games, 0)

    def action_masks(self, view: View) -> Array:
        if self.recorder:
            self.recorder.episodes.masked = True
        return aided_mask(self.settings, self.encoding, view, self.encoding.observe(view))

    def info_columns(self, seat: int = 0) -> dict[str, Array]:
        """Live views of what `info` reports of a seat, by game."""
        states = self.batch.states
        return {name: states[name].reshape(len(states), -1)[:, seat] for name in ("score", *self.batch.engine.facts)}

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


class Recordable:
    """What `Watched` calls, by name and through any wrappers, since the environment may be in another process."""

    adapter: Adapter

    def start_recording(self) -> EnvSetup:
        adapter = self.adapter
        adapter.recorder = Recorder(adapter.batch)
        names: dict[int, str] = {}
        for opponent in adapter.opponents:
            names |= dict.fromkeys(np.flatnonzero(opponent.seats), Path(opponent.name).name[:NAME_LIMIT])
        opponents = tuple(names[seat] for seat in sorted(names))
        return EnvSetup(adapter.settings, adapter.encoding.name, adapter.encoding.hidden, adapter.reward, opponents)

    def take_episodes(self, last: bool) -> Episodes:
        recorder = self.adapter.recorder
        if last:
            self.adapter.recorder = None
        return recorder.take(last) if recorder else Episodes()
