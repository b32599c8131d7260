"""One queue for the keyboard, the mouse and all gamepads, in which a press says whether it is a repeat."""

import collections
from pathlib import Path

import pygame

from game.ui.input.gamepads import PAD, REPEAT_AFTER, REPEAT_EVERY, Gamepads

INTERRUPTIONS = (pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED)
MAP_DROPPED = pygame.event.custom_type()  # with `file`, in place of DROPFILE, which the window opens as a replay
MAP_SUFFIXES = (".txt", ".map")
SCORES_DROPPED = pygame.event.custom_type()  # likewise, for a score file or a folder of them
_DEVICES = {pygame.KEYDOWN: "keyboard", pygame.MOUSEBUTTONDOWN: "mouse", PAD: "gamepad"}


def _sort_drop(event: pygame.Event) -> pygame.Event:
    if event.type == pygame.DROPFILE and event.file.lower().endswith(MAP_SUFFIXES):
        return pygame.Event(MAP_DROPPED, file=event.file)
    if event.type == pygame.DROPFILE and (event.file.lower().endswith(".db") or Path(event.file).is_dir()):
        return pygame.Event(SCORES_DROPPED, file=event.file)
    return event


class EventQueue:
    def __init__(self) -> None:
        pygame.key.set_repeat(round(1000 * REPEAT_AFTER), round(1000 * REPEAT_EVERY))
        self.waiting: collections.deque[pygame.Event] = collections.deque()
        self.device = "keyboard"  # the one last pressed, whose controls the screens name
        self._gamepads = Gamepads()
        self._held: set[int] = set()

    def gather(self, seconds: float) -> None:
        events = [event for raw in pygame.event.get() for event in self._gamepads.translate(_sort_drop(raw))]
        if any(event.type == pygame.QUIT for event in events):  # SDL reports one click on the close button twice
            events = [event for event in events if event.type != pygame.WINDOWCLOSE]
        for event in events:
            self._note(event)
        self.waiting += events
        if not self.waiting:  # or repeats would pile up behind a slow frame
            self.waiting += self._gamepads.repeats(seconds)

    def _note(self, event: pygame.Event) -> None:
        self.device = _DEVICES.get(event.type, self.device)
        if event.type == pygame.KEYUP:
            self._held.discard(event.scancode)
        elif event.type == pygame.KEYDOWN:
            event.repeated = event.scancode in self._held
            self._held.add(event.scancode)
        elif event.type in INTERRUPTIONS:
            self._held.clear()
            self._gamepads.release_all()

    def drop_text_of(self, event: pygame.Event) -> None:
        """A key that opens a screen must not also be typed into it."""
        if event.type == pygame.KEYDOWN and self.waiting and self.waiting[0].type == pygame.TEXTINPUT:
            self.waiting.popleft()
