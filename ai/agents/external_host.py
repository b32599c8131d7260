"""Runs a user's bot file in a process of its own, so that nothing it does can stop a game.

Started as a script by `ai.agents.external`, with which it exchanges lines of JSON. It imports nothing of ours.
"""

import base64
import functools
import inspect
import json
import operator
import os
import runpy
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


def place(frames: traceback.StackSummary, path: Path) -> str:
    """The deepest line of the user's own file."""
    own = [frame for frame in frames if Path(frame.filename) == path]
    return f"line {own[-1].lineno}, in {own[-1].name}" if own else ""


def fault(error: BaseException, path: Path) -> str:
    where = place(traceback.extract_tb(error.__traceback__), path)
    return ": ".join(filter(None, (where, type(error).__name__, str(error))))


class Referee:
    """Gives the one answer to each question: the bot's, or word that its time is up."""

    def __init__(self, path: Path, send: Callable[[dict[str, Any]], None]) -> None:
        self.path, self.send = path, send
        self.lock = threading.Lock()
        self.limit, self.deadline = 0.0, float("inf")
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()

    def _interrupt(self, number: int, frame: Any) -> None:
        if self.deadline == float("inf") and place(traceback.extract_stack(frame), self.path):
            raise TimeoutError

    def _watch(self, bot_thread: int) -> None:
        while True:
            time.sleep(0.01)
            with self.lock:
                if time.monotonic() > self.deadline:
                    where = place(traceback.extract_stack(sys._current_frames()[bot_thread]), self.path)
                    self.deadline = float("inf")
                    self.send({"fault": f"{where or 'act'}: took more than {self.limit:g} s", "busy": True})
                    signal.raise_signal(signal.SIGINT)

    def ask(self, act: Callable[[], object], outputs: int, limit: float) -> None:
        self.limit, self.deadline = limit, time.monotonic() + limit
        try:
            answer = judged(act(), outputs)
        except BaseException as error:  # even sys.exit only costs the turn
            answer = {"fault": fault(error, self.path)}
        with self.lock:
            self.send(answer if self.deadline < float("inf") else {"free": True})
            self.deadline = float("inf")


def judged(returned: Any, outputs: int) -> dict[str, Any]:
    try:
        if not isinstance(returned, bool) and 0 <= operator.index(returned) < outputs:
            return {"action": operator.index(returned)}
    except TypeError:
        pass
    return {"fault": f"act returned {returned!r:.60}, not a whole number from 0 to {outputs - 1}"}


def serve(path: Path) -> None:
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error

    def send(message: dict[str, Any]) -> None:
        print(json.dumps(message), file=answers, flush=True)

    sys.path.insert(0, str(path.parent))
    try:
        names = runpy.run_path(str(path), run_name=path.stem)
    except BaseException as error:
        send({"fault": fault(error, path)})
        return
    if not callable(act := names.get("act")):
        send({"fault": "it defines no function act(observation)"})
        return
    takes_mask, referee = "mask" in inspect.signature(act).parameters, Referee(path, send)
    send({"encoding": str(names.get("ENCODING", "paper")), "game": str(names.get("GAME", ""))})
    for line in questions:
        question = json.loads(line)
        observation = np.frombuffer(base64.b64decode(question["observation"]), np.float32).reshape(question["shape"])
        extra = {"mask": np.array(question["mask"])} if takes_mask else {}
        referee.ask(functools.partial(act, observation.copy(), **extra), len(question["mask"]), question["limit"])


if __name__ == "__main__":
    serve(Path(sys.argv[1]).resolve())
