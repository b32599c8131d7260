"""Shares out the cores that the window leaves free among background runs."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace

import filelock

from ai.training.cores import cores
from ai.training.run_folder import Run

POLL_SECONDS = 0.3


class CoreSlot:
    """The right to one core. It is a lock file, so the system frees it when its holder dies."""

    def __init__(self, run: Run, stopped: Callable[[], bool]) -> None:
        self._run = run
        self._stopped = stopped
        count = max(cores() - 1, 1)
        self._locks = [filelock.FileLock(run.folder.parent / f".core-{core}", timeout=0) for core in range(count)]

    def _try_to_acquire(self) -> bool:
        for lock in self._locks:
            with contextlib.suppress(filelock.Timeout):
                lock.acquire()
                return True
        return False

    def acquire(self) -> None:
        """Waits, as "queued", until a core is free or the run is stopped."""
        while not self._stopped() and not self._try_to_acquire():
            status = self._run.written_status()
            if status.state != "queued":
                self._run.write_status(replace(status, state="queued"))
            time.sleep(POLL_SECONDS)

    def release(self) -> None:
        for lock in self._locks:
            lock.release()
