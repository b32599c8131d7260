"""What lies beyond a move: room, food and the way back to the tail."""

from typing import Annotated, TypeAlias

from game.core.kernel import Array, inner_kernel
from game.core.records import Int64, record_dtype
from game.snake.lookahead.flood_fill import count_room
from game.snake.rules import countdown
from game.snake.state import ACTIONS, COLUMNS, DX, DY, ROWS, Ending, State, Tile

FAR = 10_000
WORTH_COUNTING = 200  # tiles; fewer are sooner walked through

Queue: TypeAlias = Annotated[Array, "i4", ROWS * COLUMNS]


class Survey:
    """What a search found, and its working space."""

    room: Int64  # tiles that are free now and can be reached
    apple: Int64  # steps to the nearest, this move included; FAR if there is none in reach
    golden: Int64
    tail: Int64  # steps to a tile that a body will have left by then; FAR if there is none
    # Working space
    visit: Int64
    seen: Annotated[Array, "i8", (ROWS, COLUMNS)]  # equal to `visit` on tiles seen by this search
    free: Annotated[Array, "u8", ROWS]
    reached: Annotated[Array, "u8", ROWS]
    # The tiles still to visit, or on the path so far
    x: Queue
    y: Queue
    steps: Queue
    eaten: Queue  # food on the way there
    way: Queue  # the next action to try from there


SURVEY = record_dtype(Survey)


@inner_kernel
def enqueue(survey: Survey, place: int, x: int, y: int, steps: int, eaten: int) -> None:
    survey.x[place], survey.y[place] = x, y
    survey.steps[place] = steps
    survey.eaten[place] = eaten
    survey.seen[y, x] = survey.visit


@inner_kernel
def free_tiles(state: State) -> int:
    """About as many as there are in a duel, where a body may lie in the water."""
    space = state.open_area
    for seat in range(state.seats):
        space -= state.length[seat] * (state.seats == 1 or state.ending[seat] == Ending.PLAYING)
    return max(space, 1)


@inner_kernel
def has_found_food(survey: Survey, state: State) -> bool:
    return bool((survey.apple < FAR or not state.apples) and (survey.golden < FAR or not state.goldens))


@inner_kernel
def look_beyond(survey: Survey, state: State, seat: int, action: int) -> None:
    """A breadth-first search from the tile that `action` enters, which must not kill."""
    survey.visit += 1
    survey.apple = survey.golden = survey.tail = FAR
    enqueue(survey, 0, state.x[seat] + DX[action], state.y[seat] + DY[action], 1, 0)
    done, queued = 0, 1
    most_urgent = FAR
    space = free_tiles(state)
    while done < queued:
        found_all = most_urgent == 1 and has_found_food(survey, state)  # nothing clears sooner than the tail's tip
        if found_all and space - done > WORTH_COUNTING:
            survey.room = count_room(state, survey.x[0], survey.y[0], survey.free, survey.reached)
            return
        x, y = survey.x[done], survey.y[done]
        steps = survey.steps[done]
        eaten = survey.eaten[done]
        done += 1
        if state.tile[y, x] == Tile.APPLE:
            survey.apple = min(survey.apple, steps)
            eaten += 1
        elif state.tile[y, x] == Tile.GOLDEN:
            survey.golden = min(survey.golden, steps)
            eaten += 1
        for way in range(ACTIONS):
            to_x, to_y = x + DX[way], y + DY[way]
            if state.tile[to_y, to_x] == Tile.WALL or survey.seen[to_y, to_x] == survey.visit:
                continue
            wait = countdown(state, to_x, to_y)
            if wait <= 0:
                enqueue(survey, queued, to_x, to_y, steps + 1, eaten)
                queued += 1
            elif wait <= steps - eaten and wait < most_urgent:
                survey.tail = steps + 1
                most_urgent = wait
    survey.room = queued
