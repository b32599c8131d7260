"""What a person sees at a glance, in a window round the player. Nothing is searched for, and no rule is run ahead."""

import functools
import itertools

import numpy as np

from game.bomberman.bombs import on_board
from game.bomberman.encodings.mirror import allow_every_action, flips, mirrored, window_tiles
from game.bomberman.maps import WARNING_TURNS, closes_at
from game.bomberman.rivals import count_rivals, is_rival, nearest_rival, squashed_lead
from game.bomberman.rule_sets import Rules
from game.bomberman.rules import bombs_in_hand
from game.bomberman.settings import Bomberman
from game.bomberman.state import ACTIONS, DX, DY, MOVES, State, Tile
from game.core.bits import clear
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, Record, in_place_kernel, inner_kernel

RADIUS = 4
SIDE = 2 * RADIUS + 1
BANDS = 5  # maps for the crosses that bombs reach, from the shortest fuse to the longest
FLOOR, CRATES, RIVALS, BOMBS, OWN_BLAST, FIRST_BAND = range(6)
POWER_UPS = FIRST_BAND + BANDS
STATUS = (
    "x",
    "y",
    "rival x",
    "rival y",
    "crate x",
    "crate y",
    "rivals",
    "crates",
    "time",
    "late",
    "in hand",
    "reach",
    "kick",
    "lead",
)


@inner_kernel
def mark(state: State, seat: int, maps: Array, channel: int, x: int, y: int) -> None:
    """Lights the cell in one map, if it is within the window."""
    flip_x, flip_y = flips(state, seat)
    column = (x - state.x[seat]) * flip_x + RADIUS
    row = (y - state.y[seat]) * flip_y + RADIUS
    if 0 <= column < SIDE and 0 <= row < SIDE:
        maps[channel, row, column] = 1


@inner_kernel
def draw_ground(state: State, seat: int, bands: Array, maps: Array) -> None:
    flip_x, flip_y = flips(state, seat)
    closing = state.rules.closing_rings and state.turn + WARNING_TURNS >= state.rules.sudden_death
    for y in range(max(state.y[seat] - RADIUS, 0), min(state.y[seat] + RADIUS + 1, state.height)):
        row = (y - state.y[seat]) * flip_y + RADIUS
        for x in range(max(state.x[seat] - RADIUS, 0), min(state.x[seat] + RADIUS + 1, state.width)):
            column = (x - state.x[seat]) * flip_x + RADIUS
            maps[FLOOR, row, column] = state.tile[y, x] == Tile.FLOOR
            maps[CRATES, row, column] = state.tile[y, x] == Tile.CRATE
            if state.item[y, x]:
                maps[POWER_UPS, row, column] = 1
            if state.fire[y, x] > 1:  # it will still burn in the coming turn
                maps[FIRST_BAND, row, column] = 1
            if closing and 0 <= closes_at(state, x, y) - state.turn < WARNING_TURNS:  # its shadow shows
                maps[FIRST_BAND + bands[closes_at(state, x, y) - state.turn + 1], row, column] = 1


@inner_kernel
def draw_cross(state: State, seat: int, maps: Array, channel: int, x: int, y: int) -> None:
    """As far as the bomb reaches on the board as it stands."""
    mark(state, seat, maps, channel, x, y)
    for move in MOVES:
        for distance in range(1, state.blast[y, x] + 1):
            far_x, far_y = x + DX[move] * distance, y + DY[move] * distance
            if not on_board(state, far_x, far_y) or state.tile[far_y, far_x] == Tile.WALL:
                break
            mark(state, seat, maps, channel, far_x, far_y)
            if state.tile[far_y, far_x] == Tile.CRATE:
                break


@inner_kernel
def draw_pieces(state: State, seat: int, bands: Array, maps: Array) -> None:
    for other in range(state.seats):
        if is_rival(state, seat, other):
            mark(state, seat, maps, RIVALS, state.x[other], state.y[other])
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        mark(state, seat, maps, BOMBS, x, y)
        draw_cross(state, seat, maps, FIRST_BAND + bands[state.fuse[y, x]], x, y)
        if state.owners[y, x] >> seat & 1:
            draw_cross(state, seat, maps, OWN_BLAST, x, y)


@inner_kernel
def nearness(offset: int) -> float:
    """Signed, and telling one cell from two better than nine from ten."""
    return offset / (abs(offset) + 2)


@inner_kernel
def nearest_crate(state: State, seat: int) -> tuple[int, int, int]:
    """Its offset in x and y, ignoring whatever lies between, and how many crates there are.

    Of equally near ones it takes the first in the seat's own view, so that all seats see alike.
    """
    crates = nearest_x = nearest_y = 0
    for row in range(state.height):
        for column in range(state.width):
            x, y = mirrored(state, seat, column, row)
            if state.tile[y, x] == Tile.CRATE:
                dx, dy = x - state.x[seat], y - state.y[seat]
                if not crates or abs(dx) + abs(dy) < abs(nearest_x) + abs(nearest_y):
                    nearest_x, nearest_y = dx, dy
                crates += 1
    return nearest_x, nearest_y, crates


@inner_kernel
def draw_status(state: State, seat: int, status: Array) -> None:
    flip_x, flip_y = flips(state, seat)
    rival = nearest_rival(state, seat)
    crate_x, crate_y, crates = nearest_crate(state, seat)
    x, y = mirrored(state, seat, state.x[seat], state.y[seat])
    rules = state.rules
    values = (
        2 * x / (state.width - 1) - 1,
        2 * y / (state.height - 1) - 1,
        nearness((state.x[rival] - state.x[seat]) * flip_x),
        nearness((state.y[rival] - state.y[seat]) * flip_y),
        nearness(crate_x * flip_x),
        nearness(crate_y * flip_y),
        count_rivals(state, seat) / 3,
        crates / (crates + 10),
        min(state.turn / rules.sudden_death, 1.0),
        min(max(state.turn - rules.sudden_death, 0) / 200, 1.0),
        min(bombs_in_hand(state, seat) / 2, 1.0),
        state.reach[seat] / rules.most_reach,
        float(state.kick[seat]),
        squashed_lead(state, seat),
    )
    for index, value in enumerate(values):
        status[index] = value


@in_place_kernel
def _fill(
    bands: Array, states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array
) -> None:
    map_values = inputs.shape[1] - len(STATUS)
    for row in range(len(games)):
        state, seat = states[games[row]], seats[row]
        values = inputs[row]
        clear(values)
        maps = values[:map_values].reshape(map_values // (SIDE * SIDE), SIDE, SIDE)
        draw_ground(state, seat, bands, maps)
        draw_pieces(state, seat, bands, maps)
        draw_status(state, seat, values[map_values:])
        allow_every_action(state, seat, action_mask[row], action_map[row])


def _tiles(state: Record, seat: int) -> tuple[Array, Array]:
    return window_tiles(state, seat, state["x"][seat], state["y"][seat], RADIUS)


def _band_starts(rules: Rules) -> tuple[int, ...]:
    """The shortest fuse in each band."""
    return (1, 2, 3, 4, 5) if rules.fuse <= BANDS else (1, 2, 3, 5, 9)


def _blast_maps(rules: Rules) -> dict[str, str]:
    starts = _band_starts(rules)
    spans = [f"{start}–{end - 1}" if end > start + 1 else f"{start}" for start, end in itertools.pairwise(starts)]
    return {
        f"blast in {turns}": f"The crosses that bombs reach when the turns left on their fuses are {turns}."
        for turns in (*spans, f"{starts[-1]}+")
    }


@functools.cache
def encoding(settings: Bomberman) -> Encoding:
    rules = settings.rule_set.rules
    maps = {
        "floor": "Tiles with no wall or crate on them.",
        "crates": "Crates, which a blast breaks.",
        "rivals": "Where its living rivals stand.",
        "bombs": "Every bomb.",
        "own blast": "The crosses that its own bombs reach.",
        **_blast_maps(rules),
    }
    if rules.drop_chance:
        maps["power-ups"] = "Power-ups that are lying about."
    about_status = "Its place, the ways to the nearest rival and crate, how many are left, the clock and its power-ups."
    channels = (
        *(Channel(name, (SIDE, SIDE), about) for name, about in maps.items()),
        Channel("status", (1, len(STATUS)), about_status, signed=True, columns=STATUS),
    )
    bands = np.searchsorted(_band_starts(rules), np.arange(128), side="right") - 1  # by fuse
    fill = functools.partial(_fill, bands)
    return Encoding("board", channels, ACTIONS, fill, _tiles, sparse=True)
