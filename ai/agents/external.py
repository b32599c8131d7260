"""A user's Python file with `act`, and perhaps `reset()`, as a player."""

import base64
import hashlib
import sys
import threading
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ai.agents.aids import aided_mask
from ai.agents.hosting.game_view import describe_game
from ai.agents.hosting.process import BotFailed, BotProcess, Message
from game.core.batch import GameBatch
from game.core.encoding import Observation
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import Moment, View
from game.options.errors import UserError, pick, plain

TURN_LIMIT = 0.1  # seconds of processor time
START_LIMIT = 5.0  # for each `reset`, and an instance's first `act`
MAX_PROCESSES = 4  # one for each seat of a game; instances beyond these share them
MAX_FAULTS = 10  # different ones that are told

Slot = tuple[int, int]  # a game of a batch, and a seat


def bot_seed(rng_key: int) -> int:
    """A seed for the bot's own randomness. The key would give the world's stream away, so the hash is one-way."""
    digest = hashlib.sha256(f"bot {rng_key}".encode()).digest()
    return int.from_bytes(digest[:4])


def _pack(values: Array) -> str:
    return base64.b64encode(zlib.compress(values.tobytes(), level=1)).decode()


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
        return self.process.call(self.number, request, limit) | {"limit": limit}


@dataclass
class Episode:
    """The game that a slot is playing."""

    moment: Moment  # when it was last asked
    requests: list[Message] = field(default_factory=list)  # so far; they bring a copy of the bot to the same point


class ExternalBot:
    """When the file raises, answers nonsense or is too slow, its seat carries on as if no key had been pressed.

    When its process dies, `act` raises `BotDied`.
    """

    def __init__(self, path: Path, settings: Settings, in_contest: bool = False) -> None:
        if not path.is_file():
            raise UserError(f"There is no bot file at {path}.")
        self.path = path.absolute()
        self.settings = settings
        self.in_contest = in_contest  # its faults are then left to the contest's report
        self.complaint = ""  # about the last turn
        self.missed_turns = 0
        self.slow_turns = 0  # those of them that it missed by being too slow
        self.slowest_turn = 0.0  # in seconds of processor time, apart from its first
        self.faults: Counter[str] = Counter()  # missed turns by their reason, for the first few reasons
        self._episodes: dict[Slot, Episode] = {}
        self._start_without_processes()
        declared = self._load_instance()
        if declared["game"] and plain(declared["game"]) != settings.game:
            self.close()
            mismatch = f"is a bot for {declared['game']}, not {settings.game}"
            raise BotFailed(f"{path} {mismatch}.", f"it {mismatch}")
        self._takes = declared["takes"]
        if "game" in self._takes:
            batch = GameBatch(settings, 1)
            batch.step(batch.all_games[:0])  # compiled here, so that its processes find the rules in the cache
        self._encoding = settings.encoding(pick(declared["encoding"], settings.encodings, "ENCODING"))

    def _start_without_processes(self) -> None:
        self._lock = threading.RLock()
        self._processes: list[BotProcess] = []
        self._instances: dict[Slot, Instance] = {}
        self._spares: list[Instance] = []  # loaded, and without a slot

    def __getstate__(self) -> dict[str, Any]:
        live = ("_lock", "_processes", "_instances", "_spares")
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
            self._spares.clear()

    def start_afresh(self) -> None:
        """Clears its missed turns. Its next games, from whichever seats, are played by the instances that it has."""
        with self._lock:
            self.missed_turns = 0
            self.slow_turns = 0
            self.faults.clear()
            self._spares.extend(self._instances.values())
            self._instances.clear()
            self._episodes.clear()

    def _load_instance(self) -> Message:
        if len(self._processes) < MAX_PROCESSES:
            self._processes.append(BotProcess(self.path, self.in_contest))
        process = self._processes[len(self._instances) % MAX_PROCESSES]
        declared = process.load(describe_game(self.settings))
        self._spares.append(Instance(process, declared["instance"]))
        return declared

    def _instance(self, slot: Slot) -> Instance:
        """A new one, as in a copy, is first taken through the game so far."""
        if slot not in self._instances:
            if not self._spares:
                self._load_instance()
            self._instances[slot] = self._spares.pop()
            for request in self._episodes[slot].requests:
                self._instances[slot].call(request)
        return self._instances[slot]

    def _call(self, slot: Slot, request: Message) -> Message:
        reply = self._instance(slot).call(request)
        self._episodes[slot].requests.append(request)
        return reply

    def _play_turn(self, slot: Slot, moment: Moment, request: Message) -> Message:
        episode = self._episodes.get(slot)
        if episode and moment.continues(episode.moment):
            episode.moment = moment
        else:
            self._episodes[slot] = Episode(moment)
            reply = self._call(slot, {"call": "reset", "seed": bot_seed(moment.rng_key)})
            if "fault" in reply:
                return reply
        return self._call(slot, request)

    def _miss_turn(self, reply: Message) -> None:
        fault = reply["fault"]
        self.missed_turns += 1
        self.slow_turns += "overtime" in reply
        self.complaint = f"{self.path.name} missed a turn: {fault}"
        if fault in self.faults:
            self.faults[fault] += 1
        elif len(self.faults) < MAX_FAULTS:
            self.faults[fault] = 1
            if not self.in_contest:
                print(self.complaint, file=sys.stderr)

    def _request(self, view: View, row: int, observation: Observation, masks: Array | None) -> Message:
        """Holds only what its `act` takes, and never a random stream."""
        request: Message = {"call": "act", "outputs": observation.action_map[row].tolist()}
        if "observation" in self._takes:
            request |= {"observation": _pack(observation.inputs[row]), "shape": self._encoding.shape}
        if masks is not None:
            request["mask"] = masks[row].tolist()
        if "game" in self._takes:
            game = view.games[row]
            request |= {"state": _pack(view.states[game : game + 1]), "seat": int(view.seats[row])}
        return request

    def _act(self, view: View) -> Array:
        self.complaint = ""
        observation = self._encoding.observe(view)
        masks = aided_mask(self.settings, self._encoding, view, observation) if "mask" in self._takes else None
        actions = self.settings.engine.default_action(view).copy()
        for row in view.playing_rows():
            slot = (int(view.games[row]), int(view.seats[row]))
            reply = self._play_turn(slot, view.moment(row), self._request(view, row, observation, masks))
            if reply["limit"] == TURN_LIMIT:
                self.slowest_turn = max(self.slowest_turn, reply["cpu_used"])
            if "fault" in reply:
                self._miss_turn(reply)
            else:
                actions[row] = reply["action"]
        return actions

    def act(self, view: View) -> Array:
        with self._lock:
            try:
                return self._act(view)
            except BaseException:
                self.close()  # a process may be dead, or still owe a reply
                raise
