"""Bomberman as the rest of the program uses it."""

import numpy as np

from game.bomberman import scripts
from game.bomberman.bombs import forget_spent_bombs
from game.bomberman.encodings.paper import paper_encoding
from game.bomberman.encodings.rich import rich_encoding
from game.bomberman.lookahead.search import search
from game.bomberman.maps import set_up
from game.bomberman.rules import step
from game.bomberman.state import (
    ARCADE_DEATH_POINTS,
    ARCADE_SUDDEN_DEATH,
    COLUMNS,
    ROWS,
    STATE,
    THESIS_DEATH_POINTS,
    THESIS_SUDDEN_DEATH,
    Ending,
    Tile,
)
from game.core.engine import Engine
from game.core.kernel import Array, Record, kernel
from game.core.rng import hashed_uniform, seed_game
from game.core.view import View


@kernel
def _reset(states: Array, world_rng: Array, player_rngs: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        seed_game(world_rng[game], player_rngs[game], seeds[row])
        set_up(states[game], world_rng[game])


@kernel
def _step(states: Array, world_rng: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            step(states[game], world_rng[game], actions[game])


def _measure(states: Array, seats: Array) -> dict[str, Array]:
    games = np.arange(len(states))
    won = states["ending"][games, seats] == Ending.WON
    early = states["turn"] <= np.where(states["arcade"], ARCADE_SUDDEN_DEATH, THESIS_SUDDEN_DEATH)
    return {
        "win_rate": won,
        "points": states["score"][games, seats],
        "turns": states["turn"].copy(),
        "early_win_rate": won & early,
    }


@kernel
def _remove_missed_bombs(copies: Array, player_rngs: Array, games: Array, seats: Array, chance: float) -> None:
    for row, state in enumerate(copies):
        for bomb in range(state.bombs):
            x, y = state.bomb_x[bomb], state.bomb_y[bomb]
            which = ((state.turn + state.fuse[y, x]) * ROWS + y) * COLUMNS + x  # the same for all of a bomb's life
            if (
                not state.owners[y, x] >> seats[row] & 1
                and hashed_uniform(player_rngs[games[row], seats[row]], which) < chance
            ):
                state.fuse[y, x] = 0
        forget_spent_bombs(state)


def _overlook(view: View, chance: float) -> View:
    copies = view.states[view.games]
    _remove_missed_bombs(copies, view.player_rngs, view.games, view.seats, chance)
    return View(copies, view.player_rngs[view.games], np.arange(len(copies)), view.seats)


def _standing_on_each_tile(state: Record, seat: int) -> tuple[Array, Array, Array]:
    y, x = np.nonzero(state["tile"] == Tile.FLOOR)
    states = np.full(len(x), state, STATE)
    states["x"][:, seat], states["y"][:, seat] = x, y
    return states, x, y


ENGINE = Engine(
    state=STATE,
    reset=_reset,
    step=_step,
    script=scripts.named,
    encodings={"paper": paper_encoding, "rich": rich_encoding},
    default_action=lambda view: scripts.wait(*view),
    measure=_measure,
    hide_threats=_overlook,
    search=search,
    what_ifs=_standing_on_each_tile,
    what_if="standing on that tile",
    forfeit=lambda state: ARCADE_DEATH_POINTS if state["arcade"] else THESIS_DEATH_POINTS,
    truncation=Ending.TIME_UP,
    facts=(),
    return_scale=200.0,
)
