"""`board` for a duel: what a person sees at a glance, round the head and facing up. Nothing is searched for."""

import functools

from game.core.bits import clear, lowest_bit, without_lowest_bit
from game.core.encoding import Channel, Encoding
from game.core.kernel import Array, in_place_kernel, inner_kernel
from game.snake.duel.rules import is_playing
from game.snake.duel.tide import floods_next, is_warning, steps_to_flood
from game.snake.encodings.heading import (
    DIRECTIONS,
    OUTPUTS,
    allow_every_turn,
    direction_of,
    food_value,
    nearness,
    offset_of,
    squashed,
    window_tiles,
)
from game.snake.encodings.window import draw_ground, place, window_round
from game.snake.lookahead.territory import food_in_row, longest_rival
from game.snake.rules import countdown
from game.snake.state import State

RADIUS = 5
SIDE = 2 * RADIUS + 1
MAPS = {
    "free": "Tiles that it can enter. Those that are about to flood fade.",
    "food": "Apples. Golden ones are brighter.",
    "own body": "Its body: the brighter, the nearer the tail, and so the sooner that tile is free.",
    "rivals": "Its rivals' bodies, likewise.",
    "longer heads": "The heads of rivals that are at least as long as it is.",
    "shorter heads": "The heads of shorter rivals.",
}
FREE, FOOD, OWN_BODY, RIVALS, LONGER_HEAD, SHORTER_HEAD = range(len(MAPS))
AROUND = ("food", "longer", "shorter")
NEAREST_FOOD, NEAREST_LONGER, NEAREST_SHORTER = range(len(AROUND))
STATUS = ("length", "lead", "rivals", "flood", "dry", "middle ↑", "middle →")
LENGTH, LEAD, RIVALS_LEFT, FLOOD, DRY, MIDDLE_AHEAD, MIDDLE_RIGHT = range(len(STATUS))
_AROUND, _DIRECTIONS = len(AROUND), len(DIRECTIONS)
SUMMARY_VALUES = _AROUND * _DIRECTIONS + len(STATUS)
_MAPS = len(MAPS)
_MAP_VALUES = _MAPS * SIDE * SIDE


@inner_kernel
def draw_maps(state: State, seat: int, radius: int, maps: Array) -> None:
    """`maps` is flat, and all 0."""
    window = window_round(state, seat, radius)
    for y in range(window.top, window.bottom):
        bodies = draw_ground(state, window, y, maps)
        while bodies:
            x = lowest_bit(bodies)
            bodies = without_lowest_bit(bodies)
            channel = OWN_BODY if state.owner[y, x] == seat else RIVALS
            maps[place(window, channel, x, y)] = nearness(countdown(state, x, y))
    if is_warning(state):
        fading = steps_to_flood(state) / (2 * state.rules.flood_warning)
        for y in range(window.top, window.bottom):
            for x in range(window.left, window.right):
                if floods_next(state, x, y):
                    maps[place(window, FREE, x, y)] *= fading
    for rival in range(state.seats):
        x, y = state.x[rival], state.y[rival]
        in_window = window.left <= x < window.right and window.top <= y < window.bottom
        if rival != seat and is_playing(state, rival) and in_window:
            channel = LONGER_HEAD if state.length[rival] >= state.length[seat] else SHORTER_HEAD
            maps[place(window, channel, x, y)] = 1


@inner_kernel
def mark_around(state: State, seat: int, x: int, y: int, value: float, by_direction: Array) -> None:
    ahead, right = offset_of(state, seat, x, y)
    direction = direction_of(ahead, right)
    by_direction[direction] = max(by_direction[direction], value * nearness(max(abs(ahead) + abs(right), 1)))


@inner_kernel
def mark_food(state: State, seat: int, by_direction: Array) -> None:
    for y in range(1, state.height - 1):
        food = food_in_row(state, y)
        while food:
            x = lowest_bit(food)
            food = without_lowest_bit(food)
            mark_around(state, seat, x, y, food_value(state.tile[y, x]), by_direction)


@inner_kernel
def draw_summary(state: State, seat: int, values: Array) -> None:
    """What lies in each direction, however far, and a few counts. `values` is all 0."""
    around = values[: _AROUND * _DIRECTIONS].reshape(_AROUND, _DIRECTIONS)
    status = values[_AROUND * _DIRECTIONS :]
    mark_food(state, seat, around[NEAREST_FOOD])
    length = state.length[seat]
    for rival in range(state.seats):
        if rival != seat and is_playing(state, rival):
            kind = NEAREST_LONGER if state.length[rival] >= length else NEAREST_SHORTER
            mark_around(state, seat, state.x[rival], state.y[rival], 1.0, around[kind])
            status[RIVALS_LEFT] += 0.25
    status[LENGTH] = length / (length + 20)
    status[LEAD] = squashed(length - longest_rival(state, seat))
    status[FLOOD] = nearness(steps_to_flood(state))
    status[DRY] = state.open_area / (state.open_area + 100)
    ahead, right = offset_of(state, seat, (state.width - 1) // 2, (state.height - 1) // 2)
    other_ahead, other_right = offset_of(state, seat, state.width // 2, state.height // 2)  # on an even side
    status[MIDDLE_AHEAD] = squashed(ahead + other_ahead)
    status[MIDDLE_RIGHT] = squashed(right + other_right)


@in_place_kernel
def _fill(states: Array, games: Array, seats: Array, inputs: Array, action_mask: Array, action_map: Array) -> None:
    for row, game in enumerate(games):
        state = states[game]
        seat = seats[row]
        values = inputs[row]
        clear(values)
        draw_maps(state, seat, RADIUS, values[:_MAP_VALUES])
        draw_summary(state, seat, values[_MAP_VALUES:])
        allow_every_turn(state, seat, action_mask[row], action_map[row])


def channels(radius: int) -> tuple[Channel, ...]:
    about_around = "In each direction, however far: how near food is, and the heads of longer and of shorter rivals."
    about_status = (
        "Its length and its lead, the rivals left, how near a flood is, the dry land and the way to its middle."
    )
    return (
        *(Channel(name, (2 * radius + 1,) * 2, about) for name, about in MAPS.items()),
        Channel("around", (len(AROUND), len(DIRECTIONS)), about_around, columns=DIRECTIONS, rows=AROUND),
        Channel("status", (1, len(STATUS)), about_status, signed=True, columns=STATUS),
    )


ENCODING = Encoding(
    "board", channels(RADIUS), len(OUTPUTS), _fill, functools.partial(window_tiles, RADIUS), sparse=True
)
