"""Turns the system's text input on only while there is text to type: an input method would swallow WASD."""

import pygame


class TextInput:
    def __init__(self) -> None:
        self._area: pygame.Rect | None = None
        self.restate()

    def place(self, area: pygame.Rect | None) -> None:
        """`area` is where the text goes, in the window's points, or None if there is nothing to type."""
        if area != self._area:
            self._area = area
            self.restate()

    def restate(self) -> None:
        """On Windows, SDL passes this on only to a window that has the keyboard, so say it again when ours gets it."""
        if self._area is None:
            pygame.key.stop_text_input()
        else:
            pygame.key.set_text_input_rect(self._area)
            pygame.key.start_text_input()
