"""What a bot's process does. It exchanges lines of JSON with `ai.agents.hosting.process`.

A request is to `load` one more instance of the file, or to `reset` an instance or have it `act`.
"""

import base64
import contextlib
import functools
import gc
import inspect
import json
import operator
import os
import random
import runpy
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ai.agents.hosting.game_view import Game, GameKind, Loading
from ai.agents.hosting.watchdog import Message, Watchdog, describe

BY_NAME = ("mask", "game")  # what `act` may take after the observation


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (users' bots draw from the global generator)


def unpack(packed: str) -> bytes:
    return zlib.decompress(base64.b64decode(packed))


def parameters_taken(act: Callable[..., Any]) -> list[str]:
    """Which of `observation`, `mask` and `game`. The observation comes first, under any other name."""
    signature = inspect.signature(act)
    named = [name for name in BY_NAME if name in signature.parameters]
    positional = [] if next(iter(signature.parameters), "") in BY_NAME else ["observation"]
    if not positional and "observation" in signature.parameters:
        raise TypeError("act must take the observation first")
    try:
        signature.bind(*positional, **dict.fromkeys(named))
    except TypeError:
        raise TypeError(f"act{signature} should take observation, mask or game, and need nothing else") from None
    return positional + named


def checked_action(returned: Any, outputs: Sequence[int], names: Sequence[str]) -> Message:
    """A number is one of the observation's `outputs`, and a name is an action on the board."""
    if isinstance(returned, str) and returned in names:
        return {"action": names.index(returned)}
    with contextlib.suppress(TypeError):
        if not isinstance(returned, bool) and 0 <= operator.index(returned) < len(outputs):
            return {"action": outputs[operator.index(returned)]}
    allowed = []
    if outputs:
        allowed.append(f"a whole number from 0 to {len(outputs) - 1}")
    if names:
        allowed.append(f"one of {', '.join(map(repr, names))}")
    return {"fault": f"act returned {returned!r:.60}, not {' or '.join(allowed)}"}


class Instance:
    """One run of the file's top level, with global variables and random states of its own."""

    def __init__(self, names: dict[str, Any], kind: GameKind) -> None:
        self.names = names
        self.kind = kind
        self.takes = parameters_taken(names["act"])
        self.trial_rng = random.Random()  # for the moves that it tries
        self.suspend()

    def suspend(self) -> None:
        self.python_state = random.getstate()
        self.numpy_state = np.random.get_state()  # noqa: NPY002

    def resume(self) -> None:
        random.setstate(self.python_state)
        np.random.set_state(self.numpy_state)  # noqa: NPY002

    def reset(self, request: Message) -> Message:
        seed_globally(request["seed"])
        self.trial_rng.seed(f"trials {request['seed']}")
        if callable(reset := self.names.get("reset")):
            reset()
        return {}

    def act(self, request: Message) -> Message:
        outputs = request["outputs"]
        positional = []
        named: dict[str, Any] = {}
        if "observation" in self.takes:
            values = np.frombuffer(unpack(request["observation"]), np.float32)
            positional.append(values.reshape(request["shape"]).copy())
        if "mask" in self.takes:
            named["mask"] = np.array(request["mask"])
        if "game" in self.takes:
            output_names = tuple(self.kind.actions[action] for action in outputs)
            named["game"] = Game(self.kind, unpack(request["state"]), request["seat"], output_names, self.trial_rng)
        returned = self.names["act"](*positional, **named)
        # Each kind of answer is open only to a bot that sees the board that way round.
        numbers = () if self.takes == ["game"] else outputs
        names = self.kind.actions if "game" in self.takes else ()
        return checked_action(returned, numbers, names)


class Host:
    def __init__(self, path: Path, send: Callable[[Message], None], our_imports: Loading) -> None:
        self.path = path
        self.watchdog = Watchdog(path, send)
        self.our_imports = our_imports
        self.kind: GameKind | None = None
        self.instances: list[Instance] = []
        self.active: Instance | None = None  # whose random states are the global ones

    @contextlib.contextmanager
    def _loading(self) -> Iterator[None]:
        with self.watchdog.paused(), self.our_imports():
            yield
            gc.freeze()  # or a later collection would walk all of numba in the bot's time

    def _activate(self, instance: Instance | None) -> None:
        if instance is self.active:
            return
        if self.active:
            self.active.suspend()
        if instance:
            instance.resume()
        self.active = instance

    def _load(self, request: Message) -> Message:
        self.kind = self.kind or GameKind(request["game"], self._loading)
        self._activate(None)
        seed_globally(0)
        try:
            names = runpy.run_path(str(self.path), run_name=self.path.stem)
            if not callable(names.get("act")):
                return {"fault": "it defines no function act(observation)"}
            self.instances.append(Instance(names, self.kind))
        except BaseException as error:
            return {"fault": describe(error, self.path)}
        return {
            "instance": len(self.instances) - 1,
            "encoding": str(names.get("ENCODING", "paper")),
            "game": str(names.get("GAME", "")),
            "takes": self.instances[-1].takes,
        }

    def answer(self, request: Message) -> Message:
        if request["call"] == "load":
            return self._load(request)
        instance = self.instances[request["instance"]]
        self._activate(instance)
        method = instance.reset if request["call"] == "reset" else instance.act
        return self.watchdog.run(functools.partial(method, request), request["limits"])


def serve(path: Path, our_imports: Loading) -> None:
    requests = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error
    sys.stdout = sys.stderr  # which holds nothing back, so no line is lost when this process is killed

    def send(message: Message) -> None:
        print(json.dumps(message), file=replies, flush=True)

    sys.path.insert(0, str(path.parent))
    host = Host(path, send, our_imports)
    for line in requests:
        send(host.answer(json.loads(line)))
