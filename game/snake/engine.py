"""Snake as the rest of the program uses it."""

import numpy as np

from game.engine import Engine
from game.kernel import Array, Record, kernel
from game.snake import scripts
from game.snake.encoding import paper_encoding
from game.snake.rich import rich_encoding
from game.snake.rules import set_up, step
from game.snake.search import search
from game.snake.types import STATE, Tile
from game.streams import sow_game


@kernel
def _deal(states: Array, luck: Array, streams: Array, games: Array, seeds: Array) -> None:
    for row, game in enumerate(games):
        sow_game(luck[game], streams[game], seeds[row])
        set_up(states[game], luck[game])


@kernel
def _step(states: Array, luck: Array, games: Array, actions: Array) -> None:
    for game in games:
        if not states[game].over:
            step(states[game], luck[game], actions[game, 0])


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
    deal=_deal,
    step=_step,
    script=lambda settings, name: getattr(scripts, name),
    encodings={"paper": paper_encoding, "rich": rich_encoding},
    carry_on=lambda view: view.states["heading"][view.games],
    measure=_measure,
    overlook=lambda view, chance: view,  # nothing in Snake comes by surprise
    search=search,
    what_ifs=_only_apple_on_each_tile,
    what_if="the only apple being on that tile",
    forfeit=lambda state: 0,
    truncation=None,
    facts=("length",),
    return_scale=10.0,
)
