"""Gives each seat of each game its own run of a bot's file, in a few processes."""

import hashlib
import pickle
import threading
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ai.agents.hosting.messages import Message
from ai.agents.hosting.process import BotProcess
from game.core.view import Moment

MAX_PROCESSES = 4  # one for each seat of a game; instances beyond these share them
TURNS_PER_PACK = 32

Slot = tuple[int, int]  # a game of a batch, and a seat


class Turn(NamedTuple):
    slot: Slot
    moment: Moment
    inputs: Message  # what `act` takes


class Instance(NamedTuple):
    """One run of the file's top level. It plays the games of one slot, each from start to end."""

    process: BotProcess
    number: int


class Episode:
    """The game that a slot is playing, with the requests that would bring a copy of the bot to the same point."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment  # when it was last asked
        self._packs: list[bytes] = []  # a game can be long, and its turns are much alike
        self._recent: list[Message] = []

    def add(self, request: Message) -> None:
        self._recent.append(request)
        if len(self._recent) == TURNS_PER_PACK:
            self._packs.append(zlib.compress(pickle.dumps(self._recent), level=1))
            self._recent = []

    def requests(self) -> list[Message]:
        earlier = [request for pack in self._packs for request in pickle.loads(zlib.decompress(pack))]
        return earlier + self._recent


def bot_seed(rng_key: int) -> int:
    """A seed for the bot's own randomness. The key would give the world's stream away, so the hash is one-way."""
    digest = hashlib.sha256(f"bot {rng_key}".encode()).digest()
    return int.from_bytes(digest[:4])


def _exchange(requests: Sequence[tuple[Instance, Message]]) -> list[Message]:
    """Each process is sent all its turns at once, so the processes work side by side."""
    by_process = defaultdict(list)
    for instance, request in requests:
        by_process[instance.process].append(request | {"instance": instance.number})
    for process, turns in by_process.items():
        process.send({"turns": turns})
    return [instance.process.receive() for instance, _ in requests]


class Instances:
    """A copy or a pickle has no processes. It starts its own when asked, and takes them through the games so far."""

    def __init__(self, path: Path, game: Message, in_contest: bool) -> None:
        self._path = path
        self._game = game
        self._in_contest = in_contest
        self._episodes: dict[Slot, Episode] = {}
        self._lock = threading.RLock()
        self._processes: list[BotProcess] = []
        self._seated: dict[Slot, Instance] = {}
        self._spares: list[Instance] = []  # loaded, and without a slot

    def __reduce__(self) -> tuple[Any, ...]:
        return Instances, (self._path, self._game, self._in_contest), {"_episodes": self._episodes}

    def close(self) -> None:
        """Ends the processes. Asked again, it starts others."""
        with self._lock:
            for process in self._processes:
                process.close()
            self._processes.clear()
            self._seated.clear()
            self._spares.clear()

    def leave_games(self) -> None:
        """The next games, from whichever seats, are played by the instances that there are."""
        with self._lock:
            self._spares.extend(self._seated.values())
            self._seated.clear()
            self._episodes.clear()

    def load_spare(self) -> Message:
        """Returns what the file declares."""
        most = 1 if self._in_contest else MAX_PROCESSES  # a contest has the cores busy with other line-ups
        if len(self._processes) < most:
            self._processes.append(BotProcess(self._path, self._game, self._in_contest))
        process = self._processes[len(self._seated) % most]
        declared = process.load()
        self._spares.append(Instance(process, declared["instance"]))
        return declared

    def _instance(self, slot: Slot) -> Instance:
        if slot not in self._seated:
            if not self._spares:
                self.load_spare()
            self._seated[slot] = self._spares.pop()
            _exchange([(self._seated[slot], request) for request in self._episodes[slot].requests()])
        return self._seated[slot]

    def _addressed(self, turn: Turn) -> tuple[Instance, Message]:
        """Who is to play it, and the request, which joins its episode."""
        episode = self._episodes.get(turn.slot)
        if episode and turn.moment.continues(episode.moment):
            episode.moment = turn.moment
            request = turn.inputs
        else:
            episode = self._episodes[turn.slot] = Episode(turn.moment)
            request = turn.inputs | {"seed": bot_seed(turn.moment.rng_key)}
        instance = self._instance(turn.slot)
        episode.add(request)
        return instance, request

    def play(self, turns: Sequence[Turn]) -> list[Message]:
        """A reply for each."""
        with self._lock:
            try:
                return _exchange([self._addressed(turn) for turn in turns])
            except BaseException:
                self.close()  # a process may be dead, or still owe a reply
                raise
