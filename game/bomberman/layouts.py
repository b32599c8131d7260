"""A board before its crates are drawn: the tiles, the starts and the order in which the walls close in."""

import functools
from typing import Any

from game.bomberman import arenas
from game.bomberman.rule_sets import Rules
from game.core.maps import Cell, Map, reachable

ROWS, COLUMNS = arenas.LARGEST.height, 16  # room for the largest board; what lies beyond the board is wall
# A layout holds indexes of this. The first three are the values of `Tile`.
SYMBOLS = arenas.FLOOR + arenas.CRATE + arenas.WALL + arenas.MAYBE_CRATE + arenas.POWER_UPS
STAYS_OPEN = -1  # in place of a cell's place in the closing order


def _folded(cell: Cell, width: int, height: int) -> Cell:
    x, y = cell
    return min(x, width - 1 - x), min(y, height - 1 - y)


def own_rows(rules: Rules) -> list[str]:
    """The rule set's own board: pillars, and a clearing in each corner."""
    right, bottom = rules.width - 1, rules.height - 1
    corners = [(0, 0), (0, bottom), (right, 0), (right, bottom)]

    def symbol(x: int, y: int) -> str:
        if (x, y) in corners:
            return arenas.STARTS[corners.index((x, y))]
        if x % 2 == 1 and y % 2 == 1:
            return arenas.WALL
        if sum(_folded((x, y), rules.width, rules.height)) <= rules.clearing:
            return arenas.FLOOR
        return arenas.MAYBE_CRATE

    return ["".join(symbol(x, y) for x in range(rules.width)) for y in range(rules.height)]


def _falls_by_ring(width: int, height: int, rings: int) -> list[set[Cell]]:
    """The cells that close together: ring by ring, from all four corners at once."""
    falls: dict[tuple[int, int], set[Cell]] = {}
    for y in range(height):
        for x in range(width):
            ring, along = sorted(_folded((x, y), width, height))
            if ring < rings:
                falls.setdefault((ring, along), set()).add((x, y))
    return [falls[place] for place in sorted(falls)]


def _is_joined(cells: set[Cell]) -> bool:
    return reachable([min(cells)], cells) == cells


def _falls_on_map(rows: list[str], room: int) -> list[set[Cell]]:
    """As near to ring by ring as can be without cutting anyone off, until about `room` cells are left."""
    not_wall = {(x, y) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol != arenas.WALL}
    left = reachable(arenas.starts(rows), not_wall)
    by_ring = _falls_by_ring(len(rows[0]), len(rows), rings=len(rows))
    falls = []
    while len(left) > room:
        whole = [fall & left for fall in by_ring if fall & left]
        single = [{cell} for fall in whole for cell in sorted(fall)]  # one of these always leaves the rest joined
        falls.append(next(fall for fall in whole + single if _is_joined(left - fall)))
        left -= falls[-1]
    return falls


def closing_order(rules: Rules, rows: list[str]) -> dict[Cell, int]:
    """For each cell that closes, how many falls of walls come first. Every map takes as long to close."""
    own = own_rows(rules)
    own_falls = _falls_by_ring(rules.width, rules.height, rules.closing_rings)
    if rows == own:
        falls = own_falls
    else:
        closed = sum(own[y][x] != arenas.WALL for fall in own_falls for x, y in fall)
        falls = _falls_on_map(rows, room=len("".join(own).replace(arenas.WALL, "")) - closed)
    return {cell: index * len(own_falls) // len(falls) for index, fall in enumerate(falls) for cell in fall}


@functools.lru_cache(maxsize=64)
def layout_fields(rules: Rules, chosen: Map, seats: int) -> dict[str, Any]:
    """The fields of the state that say what the board is."""
    rows = arenas.without_border(chosen.rows) if chosen else own_rows(rules)
    padded = [row.ljust(COLUMNS, arenas.WALL) for row in rows + [""] * (ROWS - len(rows))]
    order = closing_order(rules, rows)
    starts = arenas.starts(rows)
    if seats == 2:
        starts[1] = starts[-1]  # two players face each other
    starts += [starts[0]] * (len(arenas.STARTS) - len(starts))
    return {
        "width": len(rows[0]),
        "height": len(rows),
        "layout": [[0 if symbol in arenas.STARTS else SYMBOLS.index(symbol) for symbol in row] for row in padded],
        "closing_order": [[order.get((x, y), STAYS_OPEN) for x in range(COLUMNS)] for y in range(ROWS)],
        "start_x": [x for x, _ in starts],
        "start_y": [y for _, y in starts],
    }
