"""A user's Python file with `act(observation) -> int`, and perhaps `reset()`, as a player."""

import base64
import hashlib
import sys
import threading
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ai.agents.aids import aided_mask
from ai.agents.external_process import BotProcess, Message
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import Moment, View
from game.options.errors import UserError, pick, plain

TURN_LIMIT = 0.1  # seconds of processor time
START_LIMIT = 5.0  # for each `reset`, and an instance's first `act`
MAX_PROCESSES = 4  # one for each seat of a game; instances beyond these share them
MAX_COMPLAINTS = 10  # different ones printed

Slot = tuple[int, int]  # a game of a batch, and a seat


def bot_seed(rng_key: int) -> int:
    """A seed for the bot's own randomness. The key would give the world's stream away, so the hash is one-way."""
    digest = hashlib.sha256(f"bot {rng_key}".encode()).digest()
    return int.from_bytes(digest[:4])


@dataclass
class Instance:
    """One run of the file's top level. It plays the games of one slot, each from start to end."""

    process: BotProcess
    number: int
    has_acted: bool = False

    def call(self, request: Message) -> Message:
        is_act = request["call"] == "act"
        limit = TURN_LIMIT if is_act and self.has_acted else START_LIMIT
        self.has_acted |= is_act
        return self.process.call(self.number, request, limit)


@dataclass
class Episode:
    """The game that a slot is playing."""

    moment: Moment  # when it was last asked
    requests: list[Message] = field(default_factory=list)  # so far; they bring a copy of the bot to the same point


class ExternalBot:
    """When the file raises, answers nonsense or is too slow, its seat carries on as if no key had been pressed.

    When its process dies, `act` raises `BotDied`.
    """

    def __init__(self, path: Path, settings: Settings) -> None:
        if not path.is_file():
            raise UserError(f"There is no bot file at {path}.")
        self.path = path.absolute()
        self.settings = settings
        self.complaint = ""  # about the last turn
        self.missed_turns = 0
        self._printed: set[str] = set()
        self._episodes: dict[Slot, Episode] = {}
        self._start_without_processes()
        declared = self._load_instance()
        if declared["game"] and plain(declared["game"]) != settings.game:
            raise UserError(f"{path} is a bot for {declared['game']}, not {settings.game}.")
        self._encoding = settings.encoding(pick(declared["encoding"], settings.encodings, "ENCODING"))

    def _start_without_processes(self) -> None:
        self._lock = threading.RLock()
        self._processes: list[BotProcess] = []
        self._instances: dict[Slot, Instance] = {}
        self._spare: Instance | None = None  # loaded, and not yet given a slot

    def __getstate__(self) -> dict[str, Any]:
        live = ("_lock", "_processes", "_instances", "_spare")
        return {name: value for name, value in vars(self).items() if name not in live}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_without_processes()

    def close(self) -> None:
        """Ends its processes. Asked again, it starts others."""
        with self._lock:
            for process in self._processes:
                process.close()
            self._processes.clear()
            self._instances.clear()
            self._spare = None

    def _load_instance(self) -> Message:
        if len(self._processes) < MAX_PROCESSES:
            self._processes.append(BotProcess(self.path))
        process = self._processes[len(self._instances) % MAX_PROCESSES]
        declared = process.load()
        self._spare = Instance(process, declared["instance"])
        return declared

    def _instance(self, slot: Slot) -> Instance:
        """A new one, as in a copy, is first taken through the game so far."""
        if slot not in self._instances:
            if self._spare is None:
                self._load_instance()
            assert self._spare
            self._instances[slot] = self._spare
            self._spare = None
            for request in self._episodes[slot].requests:
                self._instances[slot].call(request)
        return self._instances[slot]

    def _call(self, slot: Slot, request: Message) -> Message:
        reply = self._instance(slot).call(request)
        self._episodes[slot].requests.append(request)
        return reply

    def _play_turn(self, slot: Slot, moment: Moment, observation: Array, mask: Array) -> Message:
        episode = self._episodes.get(slot)
        if episode and moment.continues(episode.moment):
            episode.moment = moment
        else:
            self._episodes[slot] = Episode(moment)
            reply = self._call(slot, {"call": "reset", "seed": bot_seed(moment.rng_key)})
            if "fault" in reply:
                return reply
        packed = base64.b64encode(zlib.compress(observation.tobytes(), level=1)).decode()
        request = {"call": "act", "observation": packed, "shape": self._encoding.shape, "mask": mask.tolist()}
        return self._call(slot, request)

    def _miss_turn(self, fault: str) -> None:
        self.missed_turns += 1
        self.complaint = f"{self.path.name} missed a turn: {fault}"
        if self.complaint not in self._printed and len(self._printed) < MAX_COMPLAINTS:
            self._printed.add(self.complaint)
            print(self.complaint, file=sys.stderr)

    def _act(self, view: View) -> Array:
        self.complaint = ""
        observation = self._encoding.observe(view)
        masks = aided_mask(self.settings, self._encoding, view, observation)
        actions = self.settings.engine.default_action(view).copy()
        for row in view.playing_rows():
            slot = (int(view.games[row]), int(view.seats[row]))
            reply = self._play_turn(slot, view.moment(row), observation.inputs[row], masks[row])
            if "fault" in reply:
                self._miss_turn(reply["fault"])
            else:
                actions[row] = observation.action_map[row, reply["action"]]
        return actions

    def act(self, view: View) -> Array:
        with self._lock:
            try:
                return self._act(view)
            except BaseException:
                self.close()  # a process may be dead, or still owe a reply
                raise
