"""The solo game and the duel, as the rest of the program uses them."""

import dataclasses

import numpy as np

from game.core.engine import Engine
from game.core.kernel import Array, Record, in_place_kernel
from game.core.rng import seed_game
from game.snake import scripts
from game.snake.duel import rules as duel
from game.snake.duel.reaction import delay
from game.snake.first_layout import FIRST_LAYOUT
from game.snake.rules import reset, step
from game.snake.search import duel_search, search
from game.snake.state import SOLO, STATE, Ending, Tile


@in_place_kernel
def _reset(states: Array, world_rng: Array, player_rngs: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        seed_game(world_rng[game], player_rngs[game], seeds[row])
        reset(states[game], world_rng[game])


@in_place_kernel
def _step(states: Array, world_rng: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            step(states[game], world_rng[game], actions[game, SOLO])


def _measure(states: Array, seats: Array) -> dict[str, Array]:
    return {
        "score": states["score"][:, SOLO].copy(),
        "fill": states["length"][:, SOLO] / states["open_area"],
        "length": states["length"][:, SOLO].copy(),
        "steps": states["turn"].copy(),
    }


def _only_apple_on_each_tile(state: Record, seat: int) -> tuple[Array, Array, Array]:
    board = np.s_[: state["height"], : state["width"]]
    walls = state["tile"][board] == Tile.WALL
    y, x = np.nonzero(~walls & (state["laid"][board] <= state["cleared"]))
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
    default_action=lambda view: view.states["heading"][view.games, view.seats],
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


@in_place_kernel
def _reset_duel(states: Array, world_rng: Array, player_rngs: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        seed_game(world_rng[game], player_rngs[game], seeds[row])
        duel.reset(states[game], world_rng[game])


@in_place_kernel
def _step_duel(states: Array, world_rng: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            duel.step(states[game], world_rng[game], actions[game])


def _measure_duel(states: Array, seats: Array) -> dict[str, Array]:
    games = np.arange(len(states))
    return {
        "win_rate": states["ending"][games, seats] == Ending.WON,
        "score": states["score"][games, seats],
        "steps": states["turn"].copy(),
        "length": states["length"][games, seats],
    }


DUEL_ENGINE = dataclasses.replace(
    ENGINE,
    reset=_reset_duel,
    step=_step_duel,
    script=lambda settings, name: scripts.duel_scripted if name == "scripted" else getattr(scripts, name),
    measure=_measure_duel,
    delay=delay,
    search=duel_search,
)
