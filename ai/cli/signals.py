"""Makes `kill` and a closed terminal end a command as Ctrl-C does, so that its `finally` blocks run."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


class Terminated(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        super().__init__(signal_number)
        self.signal_number = signal_number


def _is_cleaning_up() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _terminate(signal_number: int, frame: object) -> None:
    if not _is_cleaning_up():  # a terminal that closes sends SIGHUP twice
        raise Terminated(signal_number)


@contextlib.contextmanager
def signals_as_ctrl_c() -> Iterator[None]:
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in ENDING_SIGNALS:
                if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
                    signal.signal(number, _terminate)
                    restore.callback(signal.signal, number, signal.SIG_DFL)
        yield
