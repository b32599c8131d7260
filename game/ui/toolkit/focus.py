"""What can be pointed at or reached by keys. Screens declare it afresh each time that they draw."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.theme import ACCENT, Colour

DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
BACKSPACE = "\b"
LONGEST_TEXT = 200


class Entry(NamedTuple):
    """What a text field holds, and how to change it."""

    text: str
    change: Callable[[str], object]

    def after(self, typed: str, replacing: bool) -> str:
        kept = "" if replacing else self.text
        return kept[:-1] if typed == BACKSPACE else (kept + typed)[:LONGEST_TEXT]


@dataclass
class Spot:
    name: str
    box: Box
    press: Callable[[], object] | None = None
    adjust: Callable[[int], object] | None = None  # takes left and right for itself
    point: Callable[[float], object] | None = None  # a click, with how far along the box it fell
    drags: bool = False
    entry: Entry | None = None
    focusable: bool = True
    key: str = ""  # that of the command which it stands for, and which the footer then need not show


@dataclass
class Scroll:
    box: Box
    first: int = 0
    shown: int = 0
    total: int = 0

    def move(self, rows: int) -> bool:
        before = self.first
        self.first = max(min(self.first + rows, self.total - self.shown), 0)
        return self.first != before


@dataclass
class Focus:
    """What a screen remembers of its widgets from one frame to the next."""

    name: str | None = None
    place: Point = (0, 0)  # where that spot was last seen
    text_selected: bool = True  # until something is typed, after the focus comes to a text field
    dragged: str | None = None
    scrolls: dict[str, Scroll] = field(default_factory=dict)


@dataclass
class Ui:
    """One frame's drawing, and the spots declared in it."""

    canvas: Canvas
    focus: Focus
    pointer: Point = (-1, -1)
    accent: Colour = ACCENT
    calm: bool = False  # reduced motion
    device: str = "keyboard"  # or mouse or gamepad: the one last used
    open_keyboard: Callable[[Entry], object] = lambda entry: None  # the one on the screen
    spots: list[Spot] = field(default_factory=list)
    scrolls: list[Scroll] = field(default_factory=list)
    hints: list[tuple[Box, str]] = field(default_factory=list)

    def explain(self, box: Box, sentence: str) -> None:
        """Says what is in the box, for a screen that draws `widgets.hint_line`."""
        if sentence:
            self.hints.append((box.inset(0), sentence))

    def hint_at(self, point: Point) -> str:
        """That of the smallest thing there."""
        found = [(box.w * box.h, sentence) for box, sentence in self.hints if box.has(point)]
        return min(found)[1] if found else ""

    def add(self, spot: Spot) -> bool:
        """Returns whether the spot has the focus. The first focusable one gets it if none has."""
        self.spots.append(spot)
        if self.focus.name is None and spot.focusable:
            self.focus.name = spot.name
        return self.focus.name == spot.name

    def named(self, name: str | None) -> Spot | None:
        return next((spot for spot in self.spots if spot.name == name), None)

    @property
    def focused(self) -> Spot | None:
        return self.named(self.focus.name)

    def recover_focus(self) -> bool:
        """If its spot was scrolled away or removed, the nearest one takes the focus. Returns whether one did."""
        if self.focused:
            self.focus.place = self.focused.box.centre
        elif spots := [spot for spot in self.spots if spot.focusable]:
            self.focus_on(min(spots, key=lambda spot: math.dist(spot.box.centre, self.focus.place)))
            return True
        return False

    def focus_on(self, spot: Spot) -> None:
        if spot.focusable and spot.name != self.focus.name:
            self.focus.name = spot.name
            self.focus.text_selected = True

    def under(self, point: Point) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.box.has(point)), None)

    def _in_tab_order(self, step: int) -> Spot:
        """The focusable spot that was declared this many after the focused one."""
        spots = [spot for spot in self.spots if spot.focusable]
        return spots[([spot.name for spot in spots].index(self.focus.name or "") + step) % len(spots)]

    def cycle(self, step: int) -> None:
        if self.focused:
            self.focus_on(self._in_tab_order(step))

    def _nearest(self, here: Box, dx: int, dy: int) -> Spot | None:
        def distance(spot: Spot) -> float:
            there = spot.box
            gap_x = max(there.x - here.right, here.x - there.right, 0)
            gap_y = max(there.y - here.bottom, here.y - there.bottom, 0)
            return gap_x * (1 if dx else 20) + gap_y * (1 if dy else 3) + abs(there.x - here.x) / 100

        def lies_that_way(box: Box) -> bool:
            across = box.centre[0] - here.centre[0]
            down = box.centre[1] - here.centre[1]
            return across * dx > here.w / 2 or down * dy > here.h / 2

        ahead = (spot for spot in self.spots if spot.focusable and lies_that_way(spot.box))
        return min(ahead, key=distance, default=None)

    def move(self, direction: str) -> bool:
        """Moves the focus to the nearest spot that way. Returns True if a list had to scroll first, so try again."""
        dx, dy = DIRECTIONS[direction]
        here = self.focused
        if here is None:
            return False
        target = self._nearest(here.box, dx, dy)
        if here.adjust:  # it keeps left and right for itself, so up and down also lead to what is beside it
            in_order = self._in_tab_order(dy)
            if target is None or abs(in_order.box.y - here.box.y) < here.box.h / 2:
                target = in_order
        for scroll in self.scrolls:
            leaving = scroll.box.has(here.box.centre) and not (target and scroll.box.has(target.box.centre))
            if leaving and scroll.move(dy):
                return True
        if target:
            self.focus_on(target)
        return False
