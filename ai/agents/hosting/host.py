"""What a bot's process does: it answers the requests that `ai.agents.hosting.messages` describes."""

import contextlib
import functools
import gc
import inspect
import json
import operator
import os
import pickle
import random
import runpy
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from ai.agents.hosting.faults import describe
from ai.agents.hosting.game_view import Game, GameKind, Loading
from ai.agents.hosting.messages import Message, Send
from ai.agents.hosting.own_modules import Modules, OwnModules
from ai.agents.hosting.watchdog import Limits, Watchdog

BY_NAME = ("mask", "game")  # what `act` may take after the observation
LONGEST_HOLD = 1.0  # seconds for which replies are gathered; a process that stays silent counts as dead


def seed_globally(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (users' bots draw from the global generator)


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

    def __init__(self, names: dict[str, Any], modules: Modules, kind: GameKind) -> None:
        self.names = names
        self.modules = modules
        self.kind = kind
        self.takes = parameters_taken(names["act"])
        self.has_acted = False
        self.trial_rng = random.Random()  # for the moves that it tries
        self.python_state = random.getstate()
        self.bit_generator = get_bit_generator()

    def reset(self, seed: int) -> Message:
        seed_globally(seed)
        self.trial_rng.seed(f"trials {seed}")
        if callable(reset := self.names.get("reset")):
            reset()
        return {}

    def act(self, turn: Message) -> Message:
        outputs = turn["outputs"]
        positional = []
        named: dict[str, Any] = {}
        if "observation" in self.takes:
            values = np.frombuffer(turn["observation"], np.float32)
            positional.append(values.reshape(turn["shape"]).copy())
        if "mask" in self.takes:
            named["mask"] = np.array(turn["mask"])
        if "game" in self.takes:
            output_names = tuple(self.kind.actions[action] for action in outputs)
            named["game"] = Game(self.kind, turn["state"], turn["seat"], output_names, self.trial_rng)
        returned = self.names["act"](*positional, **named)
        # Each kind of answer is open only to a bot that sees the board that way round.
        numbers = () if self.takes == ["game"] else outputs
        names = self.kind.actions if "game" in self.takes else ()
        return checked_action(returned, numbers, names)


class Host:
    def __init__(self, path: Path, setup: Message, send: Send, our_imports: Loading) -> None:
        self.path = path
        self.limits = Limits(**setup["limits"])
        self.watchdog = Watchdog(path, self.limits, send)
        self.our_imports = our_imports
        self.kind = GameKind(setup["game"], self._loading)
        self.instances: list[Instance] = []
        self.active: Instance | None = None  # whose state `random` has, and whose modules are in place
        self.own_modules = OwnModules(path) if setup["own_modules"] else None

    @contextlib.contextmanager
    def _loading(self) -> Iterator[None]:
        with self.watchdog.paused(), self.our_imports():
            yield
            gc.freeze()  # or a later collection would walk all of numba in the bot's time

    def _make_way(self, modules: Modules) -> None:
        """For another instance, with these modules."""
        if self.active:
            self.active.python_state = random.getstate()
        self.active = None
        if self.own_modules:
            self.own_modules.switch_to(modules)

    def _activate(self, instance: Instance) -> None:
        # This drops a spare normal draw, so it is done every time: a game then goes the same alone as among others.
        set_bit_generator(instance.bit_generator)
        if instance is not self.active:
            self._make_way(instance.modules)
            random.setstate(instance.python_state)
            self.active = instance

    def load(self) -> Message:
        modules: Modules = {}
        self._make_way(modules)
        set_bit_generator(np.random.MT19937(0))
        seed_globally(0)
        try:
            names = runpy.run_path(str(self.path), run_name=self.path.stem)
            if not callable(names.get("act")):
                return {"fault": "it defines no function act(observation)"}
            self.instances.append(Instance(names, modules, self.kind))
        except BaseException as error:
            return {"fault": describe(error, self.path)}
        return {
            "instance": len(self.instances) - 1,
            "encoding": str(names.get("ENCODING", "paper")),
            "game": str(names.get("GAME", "")),
            "takes": self.instances[-1].takes,
        }

    def play(self, turn: Message) -> Message:
        """Only a turn under the usual limit reports its `cpu_used`."""
        instance = self.instances[turn["instance"]]
        self._activate(instance)
        if "seed" in turn:
            reply, _ = self.watchdog.run(functools.partial(instance.reset, turn["seed"]), self.limits.start)
            if "fault" in reply:
                return reply
        act = functools.partial(instance.act, turn)
        if not instance.has_acted:
            instance.has_acted = True
            reply, _ = self.watchdog.run(act, self.limits.start)
            return reply
        reply, cpu_used = self.watchdog.run(act, self.limits.turn)
        return reply | {"cpu_used": cpu_used}


def _requests(pipe: IO[bytes]) -> Iterator[Message]:
    with contextlib.suppress(EOFError):
        while True:
            yield pickle.load(pipe)


def _gathered(replies: Iterator[Message]) -> Iterator[list[Message]]:
    """Each sending wakes the other process, which costs more than a light bot's turn."""
    held = []
    deadline = time.monotonic() + LONGEST_HOLD
    for reply in replies:
        held.append(reply)
        if time.monotonic() > deadline:
            yield held
            held = []
            deadline = time.monotonic() + LONGEST_HOLD
    yield held


def serve(path: Path, our_imports: Loading) -> None:
    requests = _requests(os.fdopen(os.dup(0), "rb"))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the bot prints goes to standard error
    sys.stdout = sys.stderr  # which holds nothing back, so no line is lost when this process is killed

    def send(messages: list[Message]) -> None:
        replies.write(f"{json.dumps(messages)}\n".encode())
        replies.flush()

    sys.path.insert(0, str(path.parent))
    host = Host(path, next(requests), send, our_imports)
    for request in requests:
        if "load" in request:
            send([host.load()])
        else:
            for gathered in _gathered(map(host.play, request["turns"])):
                send(gathered)
