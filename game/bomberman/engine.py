"""Bomberman as the rest of the program uses it."""

import numpy as np

from game.bomberman import scripts
from game.bomberman.first_layout import FIRST_LAYOUT
from game.bomberman.habits import leanings
from game.bomberman.maps import reset
from game.bomberman.perception import delay, hide_bombs
from game.bomberman.rounds import measure_rounds
from game.bomberman.rules import step
from game.bomberman.search import search
from game.bomberman.state import STATE, Ending, Event, Tile
from game.core.engine import Engine
from game.core.kernel import Array, Record, in_place_kernel
from game.core.rng import seed_game


@in_place_kernel
def _reset(states: Array, world_rng: Array, player_rngs: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        seed_game(world_rng[game], player_rngs[game], seeds[row])
        reset(states[game], world_rng[game])


@in_place_kernel
def _step(states: Array, world_rng: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            step(states[game], world_rng[game], actions[game])


def _measure(states: Array, seats: Array) -> dict[str, Array]:
    games = np.arange(len(states))
    won = states["ending"][games, seats] == Ending.WON
    early = states["turn"] <= states["rules"]["sudden_death"]
    return {
        "win_rate": won,
        "points": states["score"][games, seats],
        "turns": states["turn"].copy(),
        "early_win_rate": won & early,
    }


def _standing_on_each_tile(state: Record, seat: int) -> tuple[Array, Array, Array]:
    y, x = np.nonzero(state["tile"] == Tile.FLOOR)
    states = np.full(len(x), state, STATE)
    states["x"][:, seat], states["y"][:, seat] = x, y
    return states, x, y


ENGINE = Engine(
    state=STATE,
    first_layout=FIRST_LAYOUT,
    reset=_reset,
    step=_step,
    script=scripts.named,
    default_action=lambda view: scripts.wait(*view),
    measure=_measure,
    hide_threats=hide_bombs,
    delay=delay,
    search=search,
    what_ifs=_standing_on_each_tile,
    what_if="standing on that tile",
    forfeit=lambda state: int(state["points"][Event.DEATH]),
    truncation=Ending.TIME_UP,
    facts=(),
    return_scale=200.0,
    leanings=leanings,
    measure_rounds=measure_rounds,
)
