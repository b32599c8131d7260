"""Runs a user's bot file in a process of its own, so that nothing it does can stop a game.

Started as a script by `ai.agents.external_process`, with which it exchanges lines of JSON. It imports nothing of ours.
A request is to `load` one more instance of the file, or to `reset` an instance or have it `act`.
"""

import base64
import functools
import inspect
import json
import operator
import os
import random
import runpy
import signal
import sys
import threading
import time
import traceback
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

Message = dict[str, Any]

TICK = 0.02  # seconds between looks at a running call
SLOWDOWN = 50  # a call that gets even one part in so many of a core is not taken to be blocked
INTERRUPTS = 500  # a call that goes on through so many ends the process


class Interrupted(BaseException):
    """Not an Exception, so that a bot's own `except Exception` lets it through."""


def location(frames: traceback.StackSummary, path: Path) -> str:
    """The deepest line of the user's own file."""
    own = [frame for frame in frames if Path(frame.filename) == path]
    return f"line {own[-1].lineno}, in {own[-1].name}" if own else ""


def describe(error: BaseException, path: Path) -> str:
    where = location(traceback.extract_tb(error.__traceback__), path)
    return ": ".join(filter(None, (where, type(error).__name__, str(error))))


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

    def run(self, work: Callable[[], Message], limits: dict[str, float]) -> Message:
        call = Call(limits["cpu_limit"], limits["overtime"], limits["wait_limit"], self.cpu_clock, self.cpu_clock())
        self.call = call
        try:
            reply = work()
        except BaseException as error:  # even sys.exit only costs the turn
            reply = {"fault": describe(error, self.path)}
        self.call = None
        overtime = max(call.cpu_used - call.cpu_limit, 0)
        if call.fault or overtime:
            fault = call.fault or f"it took more than {call.cpu_limit:g} s"
            return {"fault": fault, "overtime": overtime, "blocked": call.ticks * TICK > call.wait_limit}
        return reply


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (users' bots draw from the global generator)


def checked_action(returned: Any, outputs: int) -> Message:
    try:
        if not isinstance(returned, bool) and 0 <= operator.index(returned) < outputs:
            return {"action": operator.index(returned)}
    except TypeError:
        pass
    return {"fault": f"act returned {returned!r:.60}, not a whole number from 0 to {outputs - 1}"}


class Instance:
    """One run of the file's top level, with global variables and random states of its own."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.takes_mask = "mask" in inspect.signature(names["act"]).parameters
        self.suspend()

    def suspend(self) -> None:
        self.python_state = random.getstate()
        self.numpy_state = np.random.get_state()  # noqa: NPY002

    def resume(self) -> None:
        random.setstate(self.python_state)
        np.random.set_state(self.numpy_state)  # noqa: NPY002

    def reset(self, request: Message) -> Message:
        seed_globally(request["seed"])
        if callable(reset := self.names.get("reset")):
            reset()
        return {}

    def act(self, request: Message) -> Message:
        raw = zlib.decompress(base64.b64decode(request["observation"]))
        observation = np.frombuffer(raw, np.float32).reshape(request["shape"]).copy()
        extra = {"mask": np.array(request["mask"])} if self.takes_mask else {}
        return checked_action(self.names["act"](observation, **extra), len(request["mask"]))


class Host:
    def __init__(self, path: Path, send: Callable[[Message], None]) -> None:
        self.path = path
        self.watchdog = Watchdog(path, send)
        self.instances: list[Instance] = []
        self.active: Instance | None = None  # whose random states are the global ones

    def _activate(self, instance: Instance | None) -> None:
        if instance is self.active:
            return
        if self.active:
            self.active.suspend()
        if instance:
            instance.resume()
        self.active = instance

    def _load(self) -> Message:
        self._activate(None)
        seed_globally(0)
        try:
            names = runpy.run_path(str(self.path), run_name=self.path.stem)
            if not callable(names.get("act")):
                return {"fault": "it defines no function act(observation)"}
            self.instances.append(Instance(names))
        except BaseException as error:
            return {"fault": describe(error, self.path)}
        return {
            "instance": len(self.instances) - 1,
            "encoding": str(names.get("ENCODING", "paper")),
            "game": str(names.get("GAME", "")),
        }

    def answer(self, request: Message) -> Message:
        if request["call"] == "load":
            return self._load()
        instance = self.instances[request["instance"]]
        self._activate(instance)
        method = instance.reset if request["call"] == "reset" else instance.act
        return self.watchdog.run(functools.partial(method, request), request["limits"])


def serve(path: Path) -> None:
    requests = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error
    sys.stdout = sys.stderr  # which holds nothing back, so no line is lost when this process is killed

    def send(message: Message) -> None:
        print(json.dumps(message), file=replies, flush=True)

    sys.path.insert(0, str(path.parent))
    host = Host(path, send)
    for line in requests:
        send(host.answer(json.loads(line)))


if __name__ == "__main__":
    serve(Path(sys.argv[1]).resolve())
