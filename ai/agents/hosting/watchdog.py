"""Times each call to a bot, and interrupts one that goes on too long."""

import contextlib
import os
import signal
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

Message = dict[str, Any]

TICK = 0.02  # seconds between looks at a running call
SLOWDOWN = 50  # a call that gets even one part in so many of a core is not taken to be blocked
INTERRUPTS = 500  # a call that goes on through so many ends the process
LONGEST_MESSAGE = 300  # characters
ROOT = Path(__file__).parents[3]
LIBRARIES = (ROOT / "ai", ROOT / "game", sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


class Interrupted(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


def _is_users(file: Path, path: Path) -> bool:
    """Python's libraries, and this program, may lie in the bot's folder too."""
    is_library = any(file.is_relative_to(folder) for folder in LIBRARIES)
    return file == path or (file.is_relative_to(path.parent) and not is_library)


def location(frames: traceback.StackSummary, path: Path) -> str:
    """The deepest line of the user's own code: the bot's file, or a module in its folder."""
    own = [frame for frame in frames if _is_users(Path(frame.filename), path)]
    if not own:
        return ""
    file = Path(own[-1].filename)
    where = f"line {own[-1].lineno}, in {own[-1].name}"
    return where if file == path else f"{file.name}, {where}"


def describe(error: BaseException, path: Path) -> str:
    where = location(traceback.extract_tb(error.__traceback__), path)
    return ": ".join(filter(None, (where, type(error).__name__, str(error)[:LONGEST_MESSAGE])))


@dataclass
class Call:
    """A call to the bot that is in progress. Times are in seconds."""

    cpu_limit: float  # past this, its answer does not count
    overtime: float  # how much longer it is left to finish
    wait_limit: float  # for a call that sleeps or blocks
    cpu_clock: Callable[[], float]
    cpu_start: float
    ticks: int = 0  # counted, not read from a clock, so that time with the machine asleep is left out
    interrupts: int = 0
    fault: str = ""

    @property
    def cpu_used(self) -> float:
        return self.cpu_clock() - self.cpu_start

    @property
    def blocked(self) -> bool:
        return self.ticks * TICK > self.wait_limit + SLOWDOWN * self.cpu_used


class Watchdog:
    """Times each call by the processor time that it uses, which a busy machine does not change."""

    def __init__(self, path: Path, send: Callable[[Message], None]) -> None:
        self.path = path
        self.send = send
        self.call: Call | None = None
        self.own_cpu_time = 0.0
        self.bot_thread = threading.get_ident()
        signal.signal(signal.SIGINT, self._on_interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    def cpu_clock(self) -> float:
        """Counts the bot's threads, but not the watching one, whose share grows with the time spent waiting."""
        return time.process_time() - self.own_cpu_time

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        if self.call and self.call.interrupts and location(traceback.extract_stack(frame), self.path):
            raise Interrupted

    def _watch(self) -> None:
        while True:
            time.sleep(TICK)
            self.own_cpu_time = time.thread_time()
            if call := self.call:
                self._check(call)

    def _check(self, call: Call) -> None:
        call.ticks += 1
        blocked = call.blocked
        cpu_used = call.cpu_used
        if self.call is not call:  # it has ended or been paused since, so that the time may not be its own
            return
        if not call.fault and (blocked or cpu_used > call.cpu_limit):
            frames = traceback.extract_stack(sys._current_frames()[self.bot_thread])
            reason = "it slept or waited too long" if blocked else f"took more than {call.cpu_limit:g} s"
            call.fault = f"{location(frames, self.path) or 'act'}: {reason}"
        if call.interrupts or blocked or cpu_used > call.cpu_limit + call.overtime:
            self._interrupt(call)

    def _interrupt(self, call: Call) -> None:
        call.interrupts += 1
        if call.interrupts > INTERRUPTS:
            self.send({"death": f"{call.fault}, and could not be interrupted"})
            os._exit(1)
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(self.bot_thread, signal.SIGINT)

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """For our own work in the middle of a call."""
        call = self.call
        self.call = None
        start = self.cpu_clock()
        try:
            yield
        finally:
            if call:
                call.cpu_start += self.cpu_clock() - start
            self.call = call

    def run(self, work: Callable[[], Message], limits: dict[str, float]) -> Message:
        call = Call(limits["cpu_limit"], limits["overtime"], limits["wait_limit"], self.cpu_clock, self.cpu_clock())
        self.call = call
        try:
            reply = work()
        except BaseException as error:  # even sys.exit only costs the turn
            reply = {"fault": describe(error, self.path)}
        self.call = None
        reply["cpu_used"] = call.cpu_used
        overtime = max(reply["cpu_used"] - call.cpu_limit, 0)
        if call.fault or overtime:
            fault = call.fault or f"it took more than {call.cpu_limit:g} s"
            return reply | {"fault": fault, "overtime": overtime, "blocked": call.ticks * TICK > call.wait_limit}
        return reply
