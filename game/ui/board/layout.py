"""Where a match's boards and cards go, so that the boards are as large as can be."""

import math
from typing import NamedTuple

from game.ui.toolkit.box import Box
from game.ui.toolkit.theme import GAP

CARD = 48  # its height above a board
TALL_CARD = 96  # and beside one, where there is room to say who the player is
NARROWEST_CARD = 190
WIDEST_CARD = 290
SPACE = 8
FEATURED_SHARE = 2.4  # times the room of the other board in a race


class Place(NamedTuple):
    board: Box
    cards: list[Box]


def _beside(box: Box, aspect: float, players: int) -> Place:
    height = min(box.h, (box.w - NARROWEST_CARD - GAP) / aspect)
    column_width = min(box.w - height * aspect - GAP, WIDEST_CARD)
    room = box.centred(height * aspect + column_width + GAP, height)
    column = room.cut_left(column_width, GAP)
    card = max(min((column.h + SPACE) / players - SPACE, TALL_CARD), CARD)
    return Place(room, [column.cut_top(card, SPACE) for _ in range(players)])


def _above(box: Box, aspect: float, players: int) -> Place:
    lines = 1 if box.w >= players * (NARROWEST_CARD + GAP) else min(players, 2)
    across = math.ceil(players / lines)
    height = min(box.h - lines * (CARD + SPACE), box.w / aspect)
    width = max(height * aspect, min(box.w, across * (NARROWEST_CARD + GAP)))
    room = box.centred(width, height + lines * (CARD + SPACE))
    cards = [card for _ in range(lines) for card in room.cut_top(CARD, SPACE).columns(*[1] * across)]
    return Place(room.centred(height * aspect, height), cards[:players])


def _largest(box: Box, aspect: float, players: int) -> Place:
    return max(_beside(box, aspect, players), _above(box, aspect, players), key=lambda place: place.board.h)


def arrange(box: Box, aspect: float, players: int, boards: int, featured: int | None = None) -> list[Place]:
    """`players` is for each board. Two boards go side by side or one above the other, the `featured` one larger."""
    if boards == 1:
        return [_largest(box, aspect, players)]
    shares = [FEATURED_SHARE if board == featured else 1 for board in range(boards)]
    layouts = [[_above(cell, aspect, players) for cell in cells] for cells in (box.columns(*shares), box.rows(*shares))]
    return max(layouts, key=lambda places: max(place.board.h for place in places))
