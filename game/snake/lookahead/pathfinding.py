"""What lies beyond a move: room, food and the way back to the tail."""

import numpy as np

from game.core.kernel import Record, inner_kernel
from game.snake.lookahead.flood_fill import count_room
from game.snake.rules import countdown
from game.snake.state import ACTIONS, COLUMNS, DX, DY, ROWS, Tile

FAR = 10_000
WORTH_COUNTING = 200  # tiles; fewer are sooner walked through

SURVEY = np.dtype(
    [
        ("room", np.int64),  # tiles that are free now and can be reached
        ("apple", np.int64),  # steps to the nearest, this move included; FAR if there is none in reach
        ("golden", np.int64),
        ("tail", np.int64),  # steps to a tile that the body will have left by then; FAR if there is none
        # Working space
        ("visit", np.int64),
        ("seen", np.int64, (ROWS, COLUMNS)),  # equal to `visit` on tiles seen by this search
        ("free", np.uint64, ROWS),
        ("reached", np.uint64, ROWS),
        # The tiles still to visit, or on the path so far
        ("x", np.int32, ROWS * COLUMNS),
        ("y", np.int32, ROWS * COLUMNS),
        ("steps", np.int32, ROWS * COLUMNS),
        ("eaten", np.int32, ROWS * COLUMNS),  # food on the way there
        ("way", np.int32, ROWS * COLUMNS),  # the next action to try from there
    ],
    align=True,
)


@inner_kernel
def enqueue(survey: Record, place: int, x: int, y: int, steps: int, eaten: int) -> None:
    survey.x[place], survey.y[place], survey.steps[place], survey.eaten[place] = x, y, steps, eaten
    survey.seen[y, x] = survey.visit


@inner_kernel
def has_found_food(survey: Record, state: Record) -> bool:
    return bool((survey.apple < FAR or not state.apples) and (survey.golden < FAR or not state.goldens))


@inner_kernel
def look_beyond(survey: Record, state: Record, action: int) -> None:
    """A breadth-first search from the tile that `action` enters, which must not kill."""
    survey.visit += 1
    survey.apple = survey.golden = survey.tail = FAR
    enqueue(survey, 0, state.x + DX[action], state.y + DY[action], 1, 0)
    done, queued, most_urgent = 0, 1, FAR
    while done < queued:
        found_all = most_urgent == 1 and has_found_food(survey, state)  # nothing clears sooner than the tail's tip
        if found_all and state.open_area - state.length - done > WORTH_COUNTING:
            survey.room = count_room(state, survey.x[0], survey.y[0], survey.free, survey.reached)
            return
        x, y, steps, eaten = survey.x[done], survey.y[done], survey.steps[done], survey.eaten[done]
        done += 1
        if state.tile[y, x] == Tile.APPLE:
            survey.apple, eaten = min(survey.apple, steps), eaten + 1
        elif state.tile[y, x] == Tile.GOLDEN:
            survey.golden, eaten = min(survey.golden, steps), eaten + 1
        for way in range(ACTIONS):
            to_x, to_y = x + DX[way], y + DY[way]
            if state.tile[to_y, to_x] == Tile.WALL or survey.seen[to_y, to_x] == survey.visit:
                continue
            wait = countdown(state, to_x, to_y)
            if wait <= 0:
                enqueue(survey, queued, to_x, to_y, steps + 1, eaten)
                queued += 1
            elif wait <= steps - eaten and wait < most_urgent:
                survey.tail, most_urgent = steps + 1, wait
    survey.room = queued
