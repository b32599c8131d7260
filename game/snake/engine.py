"""Snake as the rest of the program uses it."""

import numpy as np

from game.core.engine import Engine
from game.core.kernel import Array, Record, kernel
from game.core.rng import seed_game
from game.snake import scripts
from game.snake.first_layout import FIRST_LAYOUT
from game.snake.rules import reset, step
from game.snake.search import search
from game.snake.state import STATE, Tile


@kernel
def _reset(states: Array, world_rng: Array, player_rngs: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        seed_game(world_rng[game], player_rngs[game], seeds[row])
        reset(states[game], world_rng[game])


@kernel
def _step(states: Array, world_rng: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            step(states[game], world_rng[game], actions[game, 0])


def _measure(states: Array, seats: Array) -> dict[str, Array]:
    return {
        "score": states["score"].copy(),
        "fill": states["length"] / states["open_area"],
        "length": states["length"].copy(),
        "steps": states["turn"].copy(),
    }


def _only_apple_on_each_tile(state: Record, seat: int) -> tuple[Array, Array, Array]:
    board = np.s_[: state["height"], : state["width"]]
    walls = state["tile"][board] == Tile.WALL
    y, x = np.nonzero(~walls & (state["laid"][board] <= state["head"] - state["length"]))
    states = np.full(len(x), state, STATE)
    states["tile"][:, *board] = walls
    states["tile"][np.arange(len(x)), y, x] = Tile.APPLE
    states["apples"], states["goldens"] = 1, 0
    return states, x, y


ENGINE = Engine(
    state=STATE,
    first_layout=FIRST_LAYOUT,
    reset=_reset,
    step=_step,
    script=lambda settings, name: getattr(scripts, name),
    default_action=lambda view: view.states["heading"][view.games],
    measure=_measure,
    hide_threats=None,  # nothing in Snake comes by surprise
    delay=None,
    search=search,
    what_ifs=_only_apple_on_each_tile,
    what_if="the only apple being on that tile",
    forfeit=lambda state: 0,
    truncation=None,
    facts=("length",),
    return_scale=10.0,
)
