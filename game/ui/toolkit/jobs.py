"""Work that must not hold up a frame."""

import contextlib
import gc
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from typing import TypeVar

from game.options.errors import UserError

Result = TypeVar("Result")
QUIET_RETRIES = 2  # of a file that cannot be read, before the user is told


_between_frames = threading.Event()
_between_frames.set()


@contextlib.contextmanager
def making_a_frame() -> Iterator[None]:
    _between_frames.clear()
    try:
        yield
    finally:
        _between_frames.set()


def give_way() -> None:
    """For a long job to call often. A frame that shares the interpreter with one takes over twice as long."""
    _between_frames.wait()


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """On a daemon thread, unlike an executor's, so that quitting never waits for it."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


@contextlib.contextmanager
def settling_imports() -> Iterator[None]:
    """Hides what has been imported from the garbage collector, whose walk through numba and torch takes two frames."""
    modules = len(sys.modules)
    yield
    if len(sys.modules) > modules:
        gc.freeze()


@dataclass
class Meter:
    """How far a long job has got. Reporting ends the job if it is no longer wanted."""

    share: float = 0.0
    wanted: bool = True

    def report(self, share: float) -> None:
        if not self.wanted:
            raise CancelledError
        self.share = share


class Repeating:
    """Calls `work` on a thread of its own until stopped. It rests between calls unless `work` returns True.

    A file that cannot be read is tried again in the next round: Windows refuses a reader while a writer replaces it.
    """

    def __init__(self, work: Callable[[], bool | None], rest: float) -> None:
        self.rounds = 0  # times that `work` has found nothing more to do, or has failed
        self._work = work
        self.rest = rest
        self._stopped = False
        self._woken = threading.Event()
        self._error: UserError | OSError | None = None
        self._future = in_background(self._loop)

    def _loop(self) -> None:
        failures = 0
        while not self._stopped:
            give_way()
            more = None
            try:
                more = self._work()
                failures = 0
                self._error = None
            except (UserError, OSError) as error:
                failures += 1
                if isinstance(error, UserError) or failures > QUIET_RETRIES:
                    self._error = error
            if not more:
                self.rounds += 1
            self._woken.wait(0.001 if more else self.rest)
            self._woken.clear()

    def check(self) -> None:
        """Raises whatever ended the thread, or keeps `work` from succeeding."""
        if self._future.done():
            self._future.result()
        if error := self._error:
            raise error.with_traceback(None)  # which would else grow with each frame

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()
