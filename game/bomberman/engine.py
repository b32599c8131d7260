"""Bomberman as the rest of the program uses it."""

import numpy as np

from game.bomberman import scripts
from game.bomberman.board import set_up
from game.bomberman.bombs import forget_spent_bombs
from game.bomberman.encoding import paper_encoding
from game.bomberman.rich import rich_encoding
from game.bomberman.rules import step
from game.bomberman.search import search
from game.bomberman.types import (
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
from game.engine import Engine, View
from game.kernel import Array, Record, kernel
from game.streams import fated, sow_game


@kernel
def _deal(states: Array, luck: Array, streams: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        sow_game(luck[game], streams[game], seeds[row])
        set_up(states[game], luck[game])


@kernel
def _step(states: Array, luck: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            step(states[game], luck[game], actions[game])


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
def _remove_missed_bombs(copies: Array, streams: Array, games: Array, seats: Array, chance: float) -> None:
    for row, state in enumerate(copies):
        for bomb in range(state.bombs):
            x, y = state.bomb_x[bomb], state.bomb_y[bomb]
            which = ((state.turn + state.fuse[y, x]) * ROWS + y) * COLUMNS + x  # the same for all of a bomb's life
            if not state.owners[y, x] >> seats[row] & 1 and fated(streams[games[row], seats[row]], which) < chance:
                state.fuse[y, x] = 0
        forget_spent_bombs(state)


def _overlook(view: View, chance: float) -> View:
    copies = view.states[view.games]
    _remove_missed_bombs(copies, view.streams, view.games, view.seats, chance)
    return View(copies, view.streams[view.games], np.arange(len(copies)), view.seats)


def _standing_on_each_tile(state: Record, seat: int) -> tuple[Array, Array, Array]:
    y, x = np.nonzero(state["tile"] == Tile.FLOOR)
    states = np.full(len(x), state, STATE)
    states["x"][:, seat], states["y"][:, seat] = x, y
    return states, x, y


ENGINE = Engine(
    state=STATE,
    deal=_deal,
    step=_step,
    script=scripts.named,
    encodings={"paper": paper_encoding, "rich": rich_encoding},
    carry_on=lambda view: scripts.wait(*view),
    measure=_measure,
    overlook=_overlook,
    search=search,
    what_ifs=_standing_on_each_tile,
    what_if="standing on that tile",
    forfeit=lambda state: ARCADE_DEATH_POINTS if state["arcade"] else THESIS_DEATH_POINTS,
    truncation=Ending.TIME_UP,
    facts=(),
    return_scale=200.0,
)
