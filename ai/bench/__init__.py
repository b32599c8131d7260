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
    "qlearning": "learners.qlearning", "dqn": "learners.dqn", "ppo": "learners.ppo", "bots": "players.bots",
    "envs": "players.environments", "start": "starting.start", "frames": "frames.frames", "watching": "frames.watching",
    "large": "large.large", "commands": "starting.commands",
}  # fmt: skip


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

    def report(self) -> dict[str, Any]:
        ratio = self.value / self.baseline if self.baseline else None
        judged = self.value if ratio is None else ratio
        met = (self.at_least is None or judged >= self.at_least) and (self.at_most is None or judged <= self.at_most)
        return asdict(self) | {
            "ratio": ratio,
            "met": None if self.at_least is None and self.at_most is None else bool(met),
        }


def rate(work: Callable[[], float], seconds: float = 1.0) -> float:
    """Units a second, where `work` returns the units that it did. The first call is not timed."""
    work()
    done, start = 0.0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        done += work()
    return done / elapsed


@contextlib.contextmanager
def _scratch_saves() -> Iterator[None]:
    before = os.environ.get("FUSEFANG_SAVES", "")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["FUSEFANG_SAVES"] = folder
        try:
            yield
        finally:
            os.environ["FUSEFANG_SAVES"] = before


def run_bench(groups: Sequence[str], on_progress: Callable[[float, str], None]) -> dict[str, Any]:
    chosen, results = [pick(name, GROUPS, "group") for name in groups or GROUPS], []
    for index, name in enumerate(chosen):
        on_progress(index / len(chosen), name)
        module, function = GROUPS[name].split(".")
        with _scratch_saves():
            results += [
                timing.report() for timing in getattr(importlib.import_module(f"ai.bench.{module}"), function)()
            ]
    return {"results": results}
