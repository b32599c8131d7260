"""Work that must not hold up a frame."""

import contextlib
import gc
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")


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
    """Calls `work` on a thread of its own until stopped. It rests between calls unless `work` returns True."""

    def __init__(self, work: Callable[[], bool | None], rest: float) -> None:
        self._stopped, self._woken = False, threading.Event()
        self.rounds = 0  # times that `work` has found nothing more to do

        def loop() -> None:
            while not self._stopped:
                more = work()
                self.rounds += not more
                self._woken.wait(0.001 if more else rest)
                self._woken.clear()

        self._future = in_background(loop)

    def check(self) -> None:
        """Raises whatever ended the thread."""
        if self._future.done():
            self._future.result()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopped = True
        self.wake()
