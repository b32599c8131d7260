"""Turns a person's presses into one action a turn."""

import collections
from collections.abc import Callable

from game.core.settings import Settings

MOST_QUEUED = 3


class Steering:
    """Each press counts once, in order, however briefly the key was down. A held direction repeats."""

    def __init__(self, settings: Settings, repeat_after: float) -> None:
        self.settings = settings
        self.repeat_after = repeat_after
        self.queued: collections.deque[int] = collections.deque()
        self.held: dict[int, float] = {}  # since when, the latest press last
        self._moves = [settings.actions.index(way) for way in ("left", "right", "up", "down")]
        self._mouse_control: str | None = None

    def press(self, control: str, now: float) -> None:
        if control not in self.settings.actions:
            return
        action = self.settings.actions.index(control)
        if len(self.queued) < MOST_QUEUED:
            self.queued.append(action)
        if self.settings.steers:
            self.held.clear()  # or a key that is still down would undo this turn
        if control != "bomb":
            self.held.pop(action, None)
            self.held[action] = now

    def release(self, control: str) -> None:
        if control in self.settings.actions:
            self.held.pop(self.settings.actions.index(control), None)

    def release_all(self) -> None:
        self.queued.clear()
        self.held.clear()
        self._mouse_control = None

    def way_to(self, offset: tuple[int, int], heading: int, is_open: Callable[[int], bool]) -> str | None:
        """The control that leads to a tile this far off. A walker goes round what is in the way; a snake does not."""
        dx, dy = offset
        action_of = self.settings.actions.index
        gains = {"left": -dx, "right": dx, "up": -dy, "down": dy}
        ways = [way for way in gains if action_of(way) != self._reverse(heading)]
        if not self.settings.steers:
            ways = [way for way in ways if gains[way] > 0 and is_open(action_of(way))] or ways
        return max(ways, key=gains.__getitem__) if dx or dy else None

    def hold_for_mouse(self, control: str | None, now: float) -> None:
        """Holds this control for the mouse, in place of the one that it held."""
        if control != self._mouse_control:
            if self._mouse_control:
                self.release(self._mouse_control)
            if control:
                self.queued = collections.deque(queued for queued in self.queued if queued not in self._moves)
                self.press(control, now)
            self._mouse_control = control

    def _reverse(self, heading: int) -> int | None:
        return len(self.settings.actions) - 1 - heading if self.settings.steers else None

    def order(self, heading: int, now: float) -> int | None:
        """The action for the coming turn, if any. It stays the same until `used` is called."""
        reverse = self._reverse(heading)

        def pointless(press: int) -> bool:
            """Going straight on needs no key, so such a press must not hold up a turn behind it."""
            return press == reverse or (self.settings.steers and press == heading and len(self.queued) > 1)

        while self.queued and pointless(self.queued[0]):
            self.queued.popleft()
        if self.queued:
            return self.queued[0]
        return next((action for action in self._repeating(now) if action != reverse), None)

    def _repeating(self, now: float) -> list[int]:
        """The latest press first."""
        return [action for action, since in reversed(self.held.items()) if now - since >= self.repeat_after]

    def keep_last_press(self) -> None:
        while len(self.queued) > 1:
            self.queued.popleft()

    def used(self, order: int | None) -> None:
        """A turn has been played with this order."""
        if self.queued and self.queued[0] == order:
            self.queued.popleft()
