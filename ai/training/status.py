"""What a run last said of itself, in its `status.json`."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from game.options.errors import UserError, explain
from game.storage.formats import Format, check_numbers, reading_json
from game.storage.sharing import retrying
from game.storage.writing import write_json

FORMAT = Format("run status")
ALIVE = ("starting", "queued", "training", "paused")
CURVE_LENGTH = 40


@dataclass(frozen=True)
class Status:
    state: str = "stopped"  # one of ALIVE, or stopped, finished or failed
    reason: str = ""  # for a failure, or for metrics that could not be written
    spent: int = 0
    games: int = 0
    steps: int = 0
    seconds: float = 0.0  # of training
    steps_per_second: float = 0.0
    seconds_left: float | None = None
    size: str | None = None
    best: float | None = None  # the highest test result
    curve: list[float] = field(default_factory=list)  # the test results at even intervals, from first to latest
    updated: float = 0.0

    def __post_init__(self) -> None:
        check_numbers((self.spent, self.games, self.steps), least=0)
        check_numbers((self.seconds, self.steps_per_second, self.seconds_left or 0), least=0)
        check_numbers((0 if self.best is None else self.best, self.updated, *self.curve))
        texts = (self.state, self.reason, "" if self.size is None else self.size)
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("its state, reason and size must be text")


def even_curve(steps: Sequence[float], scores: Sequence[float]) -> list[float]:
    """The scores at evenly spaced steps, so that a sparkline has the chart's shape however the tests are spaced."""
    import numpy as np  # listing runs does without it

    marks = np.linspace(steps[0], steps[-1], min(len(steps), CURVE_LENGTH))
    return [round(float(score), 2) for score in np.interp(marks, steps, scores)]


def write_status(path: Path, status: Status) -> None:
    fields = asdict(replace(status, updated=time.time()))
    write_json(path, FORMAT.stamp() | {"status": fields})


def read_status(path: Path) -> Status:
    """A file that cannot be read gives a failure with the reason, so that one run never ends a listing."""
    try:
        if not retrying(path.exists):
            return Status()
        with reading_json(path, FORMAT) as stored:
            return Status(**stored["status"])
    except (UserError, OSError) as error:
        return Status("failed", explain(error))
