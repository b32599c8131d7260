"""`fusefang bench`: each speed target, with its baseline measured in the same run."""

import contextlib
import importlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from game.options.errors import pick

# Each group is a generator of results, named as module.function.
GROUPS = {
    "qlearning": "learners.qlearning",
    "dqn": "learners.dqn",
    "ppo": "ppo.ppo",
    "bots": "players.bots",
    "envs": "players.environments",
    "extensions": "extensions.extensions",
    "experiments": "experiments.experiments",
    "classroom": "classroom.classroom",
    "start": "starting.start",
    "frames": "frames.frames",
    "watching": "frames.watching",
    "large": "large.large",
    "commands": "starting.commands",
}


@dataclass(frozen=True)
class Timing:
    """The target is on `ratio` where there is a baseline, and otherwise on `value`."""

    name: str
    value: float
    unit: str
    baseline: float | None = None
    baseline_name: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline if self.baseline else None

    @property
    def met(self) -> bool | None:
        """None where there is no target."""
        if self.at_least is None and self.at_most is None:
            return None
        judged = self.value if self.ratio is None else self.ratio
        high_enough = self.at_least is None or judged >= self.at_least
        low_enough = self.at_most is None or judged <= self.at_most
        return bool(high_enough and low_enough)

    def report(self) -> dict[str, Any]:
        return asdict(self) | {"ratio": self.ratio, "met": self.met}


def rate(work: Callable[[], float], seconds: float = 1.0) -> float:
    """Units a second, where `work` returns the units that it did. The first call is not timed."""
    work()
    done = 0.0
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        done += work()
    return done / elapsed


@contextlib.contextmanager
def _bench_environment() -> Iterator[None]:
    """Scratch saves, and float32 even where the processor has bfloat16, as most laptops have not."""
    from unittest import mock  # slow to import

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        mock.patch.dict(os.environ, FUSEFANG_SAVES=folder, FUSEFANG_FLOAT32="1"),
    ):
        yield


def run_bench(groups: Sequence[str], on_progress: Callable[[float, str], None]) -> dict[str, Any]:
    chosen = list(dict.fromkeys(pick(name, GROUPS, "group") for name in groups or GROUPS))
    results = []
    for index, name in enumerate(chosen):
        on_progress(index / len(chosen), name)
        module, function = GROUPS[name].split(".")
        measure = getattr(importlib.import_module(f"ai.bench.{module}"), function)
        with _bench_environment():
            results += [timing.report() for timing in measure()]
    return {"results": results}
