"""What the screens that follow runs have in common."""

from game.ui.toolkit.jobs import Repeating
from game.ui.toolkit.theme import BAD
from game.ui.window import WindowScreen


class PollingScreen(WindowScreen):
    """Reads files on a background thread for as long as it is on the stack."""

    poll_every = 0.25  # seconds
    _told = ""

    def poll(self) -> bool | None:
        """Returns whether there is more to read at once."""
        raise NotImplementedError

    def trouble(self) -> str:
        """It is told when it arises, and not again while it lasts."""
        return ""

    @property
    def is_shown(self) -> bool:
        return self in self.window.stack[-1:]

    def opened(self) -> None:
        self.poller = Repeating(self.poll, self.poll_every)

    def uncover(self) -> None:
        self.poller.wake()

    def close(self) -> None:
        self.poller.stop()

    def update(self, seconds: float) -> None:
        self.poller.check()
        trouble = self.trouble()
        if trouble and trouble != self._told:
            self.window.tell(trouble, BAD)
        self._told = trouble
