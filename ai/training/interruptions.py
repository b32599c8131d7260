"""Lets training save and stop when it is asked to end."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

CONSOLE_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT
CONSOLE_GRACE = 4.5  # seconds; Windows ends the process after five


def _stop_signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # under nohup it is meant to outlive its terminal
        numbers.append(signal.SIGHUP)
    return numbers


@contextlib.contextmanager
def _delaying_console_close(interrupted: threading.Event) -> Iterator[None]:
    """Windows ends a process as soon as its handler for a closed console returns, so ours waits for the block."""
    if sys.platform != "win32":
        yield
    else:
        import ctypes

        done = threading.Event()

        def on_event(event: int) -> bool:
            if event != CONSOLE_CLOSED:
                return False
            interrupted.set()
            done.wait(CONSOLE_GRACE)
            return True

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            done.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)


@contextlib.contextmanager
def interruptions() -> Iterator[threading.Event]:
    """An event that Ctrl-C, SIGTERM and a closed terminal set, in place of ending the process."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # which alone may handle signals
        yield interrupted
        return
    previous = {number: signal.signal(number, lambda *_: interrupted.set()) for number in _stop_signals()}
    try:
        with _delaying_console_close(interrupted):
            yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
