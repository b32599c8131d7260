"""A clock that stands still while the process is suspended, by a laptop's lid or by Ctrl-Z."""

import contextlib
import threading
import time
from collections.abc import Iterator

TICK_SECONDS = 0.2
LONGEST_IDLE = 0.7  # seconds without a tick or any work; a busy machine gives a process its turn sooner


class AwakeClock:
    """No clock of the system's will do: wall time counts suspension, and CPU time leaves out waiting for a GPU."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seconds = 0.0
        self._wall = time.monotonic()
        self._cpu = time.process_time()

    def now(self) -> float:
        """Seconds awake. It must be read every `TICK_SECONDS`, which `ticking` sees to."""
        with self._lock:
            wall = time.monotonic()
            cpu = time.process_time()
            elapsed = wall - self._wall
            worked = cpu - self._cpu
            suspended = elapsed - worked > LONGEST_IDLE
            self._seconds += worked if suspended else elapsed
            self._wall = wall
            self._cpu = cpu
            return self._seconds

    @contextlib.contextmanager
    def ticking(self) -> Iterator[None]:
        done = threading.Event()

        def tick() -> None:
            while not done.wait(TICK_SECONDS):
                self.now()

        threading.Thread(target=tick, daemon=True).start()
        try:
            yield
        finally:
            done.set()
