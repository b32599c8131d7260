"""Colours, type and spacing. Lengths are in units that scale with the window."""

import functools
from typing import NamedTuple, TypeAlias

Colour: TypeAlias = tuple[int, int, int]

# The smallest layout, in units. A window of any size shows at least this much.
WIDTH, HEIGHT = 1120, 700
MARGIN = 20
GAP = 12
PAD = 14
RADIUS = 10
ROW = 36

BACK: Colour = (14, 16, 25)
PANEL: Colour = (24, 27, 41)
RAISED: Colour = (37, 42, 61)
LINE: Colour = (54, 60, 84)
TEXT: Colour = (236, 238, 246)
MUTED: Colour = (154, 162, 187)
FAINT: Colour = (98, 106, 133)
GOOD: Colour = (74, 222, 150)
WARN: Colour = (255, 209, 92)
BAD: Colour = (255, 115, 112)
WHITE: Colour = (255, 255, 255)
ACCENT: Colour = (255, 163, 71)
# After Okabe and Ito's palette, lightened for a dark background.
SERIES: tuple[Colour, ...] = (
    (255, 170, 60), (96, 190, 245), (60, 205, 155), (226, 140, 190), (242, 230, 90), (120, 135, 255), (240, 110, 70),
    (215, 218, 230),
)  # fmt: skip
# Both scales rise steadily in lightness away from zero, so they read without hue.
SEQUENTIAL: tuple[Colour, ...] = (
    (0, 0, 0),
    (58, 28, 110),
    (140, 45, 130),
    (222, 80, 100),
    (253, 160, 105),
    (252, 250, 190),
)
DIVERGING: tuple[Colour, ...] = ((150, 215, 255), (45, 115, 195), (0, 0, 0), (195, 105, 35), (255, 208, 130))


class Style(NamedTuple):
    face: str
    size: float


LOGO = Style("display", 62)
TITLE = Style("display", 24)
HEADING = Style("bold", 18)
STRONG = Style("bold", 15.5)
BODY = Style("regular", 15.5)
LABEL = Style("bold", 13)
SMALL = Style("regular", 13)
TINY = Style("regular", 11.5)


@functools.lru_cache(maxsize=512)
def mix(one: Colour, other: Colour, share: float) -> Colour:
    """`share` is how much of `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
