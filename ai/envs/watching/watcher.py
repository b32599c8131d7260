"""Carries episodes from one wrapped environment to its run. Wrappers with the same name share the run."""

import atexit
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ai.agents.locations import runs_folder
from ai.envs.recorder import EnvSetup
from ai.envs.watching import live_run
from ai.envs.watching.live_run import LiveRun
from ai.training.plan import BUDGET
from game.options.errors import UserError, plain
from game.storage.names import file_name

CallEach = Callable[..., Sequence[Any]]  # calls the named method of each environment within, wherever it runs


@dataclass
class _Shared:
    live: LiveRun
    watchers: list["Watcher"] = field(default_factory=list)


_open_runs: dict[tuple[Path, str], _Shared] = {}


def _shared_run(name: str, env_setups: set[EnvSetup], budget: int | None) -> _Shared:
    """The one that this process is recording under that name, or else a new one."""
    key = (runs_folder(), plain(file_name(name)))
    is_open = key in _open_runs and _open_runs[key].live.recording
    if is_open:
        env_setups = env_setups | {_open_runs[key].live.env_setup}
    if len(env_setups) > 1:
        raise UserError(f"The environments of the run '{name}' differ in their settings. Give each kind its own name.")
    if not is_open:
        live = LiveRun(name, env_setups.pop(), budget)
        _open_runs[key] = _Shared(live)
        print(f"To see it learn: fusefang watch {live.run.typed_name}", file=sys.stderr)
    return _open_runs[key]


class Watcher:
    def __init__(self, name: str, steps: int | None, call_each: CallEach) -> None:
        budget = None if steps is None else BUDGET.read("steps", steps)
        self._call_each = call_each
        self._shared = _shared_run(name, set(call_each("start_recording")), budget)
        self._shared.watchers.append(self)
        self.folder = self._shared.live.run.folder
        self._due = 0.0
        atexit.register(self._at_exit)  # Stable-Baselines3 never closes its environments

    def after_step(self) -> None:
        if time.monotonic() >= self._due:
            self._shared.live.add(self._call_each("take_episodes", False))
            self._shared.live.write_if_due()
            self._due = time.monotonic() + live_run.WRITE_EVERY / 4

    def _at_exit(self) -> None:
        """Python sets `last_value` when an exception ends the program. A worker may then be gone, or in mid-step."""
        if not hasattr(sys, "last_value"):
            self.close()

    def close(self) -> None:
        shared = self._shared
        if self not in shared.watchers:
            return
        atexit.unregister(self._at_exit)
        shared.watchers.remove(self)
        shared.live.add(self._call_each("take_episodes", True))
        self._due = float("inf")
        if not shared.watchers:
            shared.live.finish()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of the environment, as a search makes, is not the learner's experience."""
        return Unwatched, ()


class Unwatched:
    def after_step(self) -> None:
        pass

    def close(self) -> None:
        pass
