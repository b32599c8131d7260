"""A user's Python file with `act(observation) -> int`, as a player."""

import base64
import contextlib
import json
import queue
import subprocess
import sys
import threading
import weakref
from pathlib import Path
from typing import IO, Any

from game.core.kernel import Array
from game.core.players import lookahead_mask
from game.core.settings import Settings
from game.core.view import View
from game.options.errors import UserError, pick, plain

TURN_LIMIT, FIRST_TURN_LIMIT, LOADING_LIMIT = 0.1, 5.0, 120.0  # seconds
GRACE = 1.0  # for the process itself to get its turn on a busy machine
MOST_COMPLAINTS = 10  # different ones printed


def _listen(lines: IO[str], messages: queue.SimpleQueue[dict[str, Any]]) -> None:
    with lines:
        for line in lines:
            messages.put(json.loads(line))
    messages.put({"fault": "its process has ended", "busy": True})


def _end(process: subprocess.Popen[str]) -> None:
    process.kill()
    process.wait()


class ExternalBot:
    """When the file raises, answers nonsense or is too slow, its seat carries on as if no key had been pressed."""

    def __init__(self, path: Path, settings: Settings) -> None:
        if not path.is_file():
            raise UserError(f"There is no bot file at {path}.")
        self.path, self.settings = path, settings
        self.complaint = ""  # about the last turn
        self._told: set[str] = set()
        self._busy, self._limit = False, FIRST_TURN_LIMIT
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("external_host.py")), str(path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        weakref.finalize(self, _end, self._process)
        self._messages: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(self._process.stdout, self._messages), daemon=True).start()
        hello = self._answer(LOADING_LIMIT)
        if "fault" in hello:
            raise UserError(f"{path} cannot be used as a bot: {hello['fault']}.")
        if hello["game"] and plain(hello["game"]) != settings.game:
            raise UserError(f"{path} is a bot for {hello['game']}, not {settings.game}.")
        encodings = settings.engine.encodings
        self._encoding = encodings[pick(hello["encoding"], encodings, "ENCODING")](settings)

    def _answer(self, seconds: float) -> dict[str, Any]:
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return {"fault": f"it gave no answer in {seconds:g} s", "busy": True}

    def _ask(self, observation: Array, mask: Array) -> int | None:
        while self._busy:  # with an earlier question
            try:
                self._busy = self._messages.get(timeout=0.002).get("busy", False)
            except queue.Empty:
                return None
        question = {
            "observation": base64.b64encode(observation.tobytes()).decode(),
            "shape": self._encoding.shape,
            "mask": mask.tolist(),
            "limit": self._limit,
        }
        with contextlib.suppress(OSError):  # if it has ended, the listener says so
            print(json.dumps(question), file=self._process.stdin, flush=True)
        answer = self._answer(self._limit + GRACE)
        self._busy, self._limit = answer.get("busy", False), TURN_LIMIT
        if "fault" in answer:
            self.complaint = f"{self.path.name} missed a turn: {answer['fault']}"
            if self.complaint not in self._told and len(self._told) < MOST_COMPLAINTS:
                self._told.add(self.complaint)
                print(self.complaint, file=sys.stderr)
        return answer.get("action")

    def act(self, view: View) -> Array:
        self.complaint, engine = "", self.settings.engine
        observation, actions = self._encoding.observe(view), engine.default_action(view).copy()
        masks = lookahead_mask(self.settings, view, observation.action_map)
        for row, inputs in enumerate(observation.inputs):
            if (output := self._ask(inputs, masks[row])) is not None:
                actions[row] = observation.action_map[row, output]
        return actions
