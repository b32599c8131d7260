"""One process that runs a user's bot file, and the time that its calls are given."""

import contextlib
import json
import os
import pickle
import queue
import subprocess
import sys
import threading
import weakref
from pathlib import Path
from typing import IO

from ai.agents.hosting.messages import Message
from ai.agents.hosting.tethered import TetheredProcess
from game.options.errors import UserError

SCRIPT = Path(__file__).with_name("start.py")
TURN_LIMIT = 0.1  # seconds of processor time
START_LIMIT = 5.0  # for each `reset`, and an instance's first `act`
# Processor seconds, over a process's life, for which slow calls are left to finish. An import or a table that is cut
# short would be started again, and missed again, on every turn.
OVERTIME = 10.0
WAIT_LIMIT = 5.0  # seconds for which a call may sleep or block
REPEATED_WAIT_LIMIT = 0.5  # straight after one that did
SILENCE_LIMIT = 120  # seconds without any reply, as when loading, after which the process counts as dead


class BotFailed(UserError):
    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason  # without the file's path


class BotDied(BotFailed):
    """The bot's process is gone, and with it all that the bot knew of its game."""


def _listen(lines: IO[bytes], replies: queue.SimpleQueue[Message]) -> None:
    with lines, contextlib.suppress(ValueError):  # a line cut short by the process's end
        for line in lines:
            for reply in json.loads(line):
                replies.put(reply)
    replies.put({"death": "its process has ended"})


def _environment() -> dict[str, str]:
    """One thread, since idle ones that spin would count as the bot's time, and sets in the same order in each run."""
    defaults = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    return defaults | {"PYTHONHASHSEED": "0"} | dict(os.environ)


def _limits() -> dict[str, float]:
    return {
        "turn": TURN_LIMIT,
        "start": START_LIMIT,
        "overtime": OVERTIME,
        "wait": WAIT_LIMIT,
        "repeated_wait": REPEATED_WAIT_LIMIT,
    }


class BotProcess:
    def __init__(self, path: Path, game: Message, in_contest: bool = False) -> None:
        """In a contest it works in its own folder, what it prints is dropped, and its instances share no modules."""
        self.path = path
        options = {"cwd": path.parent, "stderr": subprocess.DEVNULL} if in_contest else {}
        self._process = TetheredProcess([sys.executable, "-P", str(SCRIPT), str(path)], _environment(), **options)
        self.close = weakref.finalize(self, self._process.kill)
        self._replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()
        self.send({"game": game, "limits": _limits(), "own_modules": in_contest})

    def send(self, request: Message) -> None:
        with contextlib.suppress(OSError):  # if it has ended, the listener says so
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()

    def _next_reply(self) -> Message:
        for _ in range(SILENCE_LIMIT * 10):  # short waits let Ctrl-C through, and leave out time spent suspended
            try:
                return self._replies.get(timeout=0.1)
            except queue.Empty:
                continue
        return {"death": f"it gave no answer in {SILENCE_LIMIT} s"}

    def receive(self) -> Message:
        reply = self._next_reply()
        if "death" in reply:
            raise BotDied(f"The bot {self.path} cannot play on: {reply['death']}.", reply["death"])
        return reply

    def load(self) -> Message:
        """Runs the file once more. Returns the `instance`'s number, its `game` and `encoding`, and what it `takes`."""
        self.send({"load": True})
        reply = self.receive()
        if "fault" in reply:
            raise BotFailed(f"{self.path} cannot be used as a bot: {reply['fault']}.", reply["fault"])
        return reply
