"""Times each call to a bot, and interrupts one that goes on too long."""

import contextlib
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from ai.agents.hosting.faults import describe, location
from ai.agents.hosting.messages import Message, Send

TICK = 0.02  # seconds between looks at a running call
SLOWDOWN = 50  # a call that gets even one part in so many of a core is not taken to be blocked
INTERRUPTS = 500  # a call that goes on through so many ends the process


class Interrupted(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


@dataclass(frozen=True)
class Limits:
    """In seconds. `ai.agents.hosting.process` sets and explains them."""

    turn: float
    start: float
    overtime: float
    wait: float
    repeated_wait: float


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

    def __init__(self, path: Path, limits: Limits, send: Send) -> None:
        self.path = path
        self.limits = limits
        self.overtime_left = limits.overtime
        self.wait_limit = limits.wait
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
            self.send([{"death": f"{call.fault}, and could not be interrupted"}])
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

    def run(self, work: Callable[[], Message], cpu_limit: float) -> tuple[Message, float]:
        """Returns the reply and the processor time. The reply is a `fault` if the work failed or took too long."""
        call = Call(cpu_limit, self.overtime_left, self.wait_limit, self.cpu_clock, self.cpu_clock())
        self.call = call
        try:
            reply = work()
        except BaseException as error:  # even sys.exit only costs the turn
            reply = {"fault": describe(error, self.path)}
        self.call = None
        cpu_used = call.cpu_used
        self.wait_limit = self.limits.wait
        if not call.fault and cpu_used <= cpu_limit:
            return reply, cpu_used
        self.overtime_left = max(self.overtime_left - max(cpu_used - cpu_limit, 0), 0)
        if call.ticks * TICK > call.wait_limit:
            self.wait_limit = self.limits.repeated_wait
        return {"fault": call.fault or f"it took more than {cpu_limit:g} s", "too_slow": True}, cpu_used
