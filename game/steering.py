"""Turns a person's presses into one action a turn."""

import collections

from game.settings import Settings

MOST_QUEUED = 3


class Steering:
    """Each press counts once, in order, however briefly the key was down. A held direction repeats."""

    def __init__(self, settings: Settings, repeat_after: float) -> None:
        self.settings, self.repeat_after = settings, repeat_after
        self.queued: collections.deque[int] = collections.deque()
        self.held: dict[int, float] = {}  # since when, the latest press last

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

    def let_go(self) -> None:
        self.queued.clear()
        self.held.clear()

    def order(self, heading: int, now: float) -> int | None:
        """The action for the coming turn, if any. It stays the same until `used` is called."""
        reverse = len(self.settings.actions) - 1 - heading if self.settings.steers else None
        # Going straight on needs no key, so such a press must not hold up a turn behind it.
        while self.queued and (
            self.queued[0] == reverse or (self.settings.steers and self.queued[0] == heading and len(self.queued) > 1)
        ):
            self.queued.popleft()
        if self.queued:
            return self.queued[0]
        repeating = [action for action, since in self.held.items() if now - since >= self.repeat_after]
        return next((action for action in reversed(repeating) if action != reverse), None)

    def used(self) -> None:
        if self.queued:
            self.queued.popleft()
