"""The run folder: the only link between a training process and whoever watches it. Quick to import."""

import contextlib
import shutil
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import filelock

from ai.agents.locations import NEWEST, RESERVED, bots_folder, run_folders, runs_folder
from ai.training.plan import Plan
from game.options.errors import UserError, pick, plain
from game.storage.formats import Format, check_numbers, reading_json
from game.storage.names import file_name
from game.storage.writing import drafting, replacing, write_json

PLAN_FORMAT = Format("run")
STATUS_FORMAT = Format("run status")
ALIVE = ("starting", "queued", "training", "paused")
STARTUP_SECONDS = 15  # a trainer that has not taken the lock by then never will


@dataclass(frozen=True)
class Status:
    state: str = "stopped"  # one of ALIVE, or stopped, finished or failed
    reason: str = ""  # for a failure
    spent: int = 0
    games: int = 0
    steps: int = 0
    seconds: float = 0.0  # of training
    steps_per_second: float = 0.0
    seconds_left: float | None = None
    size: str | None = None
    best: float | None = None  # the highest test result
    curve: list[float] = field(default_factory=list)  # a thinned copy of the test results
    updated: float = 0.0

    def __post_init__(self) -> None:
        counts = (self.spent, self.games, self.steps, self.seconds, self.steps_per_second, self.seconds_left or 0)
        check_numbers(counts, least=0)
        check_numbers((0 if self.best is None else self.best, self.updated, *self.curve))
        if not all(isinstance(text, str) for text in (self.state, self.reason, "" if self.size is None else self.size)):
            raise TypeError("its state, reason and size must be text")


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def metrics(self) -> Path:
        return self.folder / "metrics.csv"

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.safetensors"

    @property
    def newest(self) -> Path:
        return self.folder / NEWEST

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    def snapshot(self, steps: int) -> Path:
        return self.newest.with_stem(f"{steps:013}")

    def history(self) -> list[Path]:
        """The earlier snapshots, oldest first. Each is named by its steps."""
        return sorted(path for path in self.newest.parent.glob("*.safetensors") if path.stem.isdecimal())

    def plan(self) -> Plan:
        with reading_json(self.folder / "config.json", PLAN_FORMAT) as stored:
            return Plan.read(stored)

    def check_still_there(self) -> None:
        if not (self.folder / "config.json").exists():
            raise UserError(f"The run '{self.name}' was deleted while it trained.")

    def write_plan(self, plan: Plan) -> None:
        write_json(self.folder / "config.json", PLAN_FORMAT.stamp() | plan.stored())

    def write_status(self, status: Status) -> None:
        fields = asdict(replace(status, updated=time.time()))
        write_json(self.folder / "status.json", STATUS_FORMAT.stamp() | {"status": fields})

    def written_status(self) -> Status:
        if not (self.folder / "status.json").exists():
            return Status()
        try:
            with reading_json(self.folder / "status.json", STATUS_FORMAT) as stored:
                return Status(**stored["status"])
        except UserError as error:
            return Status("failed", str(error))

    def status(self) -> Status:
        """The true state: a run whose trainer has vanished has failed, whatever it last wrote."""
        status = self.written_status()
        on_its_way = status.state == "starting" and time.time() - status.updated < STARTUP_SECONDS
        if status.state not in ALIVE or on_its_way or self.is_locked():
            return status
        if (status := self.written_status()).state not in ALIVE:  # it ended between our two looks
            return status
        return replace(status, state="failed", reason="Its process was killed, or the machine went down.")

    def is_locked(self) -> bool:
        try:
            with (
                filelock.FileLock(self.folder / "lock", timeout=0)
                if (self.folder / "lock").exists()
                else contextlib.nullcontext()
            ):
                return False
        except filelock.Timeout:
            return True
        except OSError:  # a folder that we may only read: go by how fresh its status is
            return time.time() - self.written_status().updated < STARTUP_SECONDS

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.folder / "lock")
        try:
            lock.acquire(timeout=0.5)  # a viewer may hold it for an instant, to see whether we do
        except filelock.Timeout:
            raise UserError(f"The run '{self.name}' is already training. Stop it first.") from None
        try:
            yield
        finally:
            lock.release()

    def ask(self, request: str) -> None:
        """Asks the trainer to "pause" or "stop", or with "" to go on."""
        with replacing(self.folder / "request") as draft:
            draft.write_text(request, encoding="utf-8")

    def request(self) -> str:
        path = self.folder / "request"
        return path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else ""

    def extend(self, budget: int) -> None:
        """Raises the budget. Schedules go by the config's own, so they stay at their last values."""
        with self.locked():
            plan = self.plan()
            if budget < plan.budget:
                raise UserError(
                    f"'{self.name}' already has a budget of {plan.budget:,} {plan.config.unit}. Ask for more."
                )
            self.write_plan(replace(plan, budget=budget))

    def rename(self, name: str) -> "Run":
        with self.locked():
            folder = self.folder.with_name(free_name(name, apart_from=self.name))
        return Run(self.folder.rename(folder))

    def delete(self) -> None:
        with self.locked():
            (self.folder / "config.json").unlink(missing_ok=True)
        shutil.rmtree(self.folder)

    def summary(self) -> dict[str, Any]:
        """The run's line in `fusefang runs`."""
        try:
            plan = self.plan()
        except UserError as error:
            return {"name": self.name, "state": "damaged", "reason": str(error)}
        status = self.status()
        return {
            "name": self.name,
            "state": status.state,
            "reason": status.reason,
            "game": plan.settings.game,
            "learner": plan.config.learner,
            "about": f"{plan.settings} · {plan.config.describe(plan.settings)}",
            "done": min(status.spent / plan.budget, 1),
            "games": status.games,
            "steps": status.steps,
            "seconds": status.seconds,
            "best": status.best,
            "curve": status.curve,
            "updated": status.updated,
        }


def all_runs() -> list[Run]:
    """The most recently active first."""
    return [Run(folder) for folder in run_folders()]


def find_run(name: str) -> Run:
    return Run(runs_folder() / pick(name, (run.name for run in all_runs()), "run"))


def taken_names() -> list[str]:
    return [*RESERVED, *(run.name for run in all_runs()), *(path.stem for path in bots_folder().glob("*.safetensors"))]


def free_name(name: str, apart_from: str | None = None) -> str:
    """Runs and saved bots are both players, so they share one set of names."""
    name = file_name(name)
    if plain(name) in {plain(taken) for taken in taken_names() if taken != apart_from}:
        raise UserError(f"The name '{name}' is taken. Choose another, or go on with a run by `fusefang resume`.")
    return name


def fresh_name(stem: str) -> str:
    taken = set(map(plain, taken_names()))
    return next(name for number in range(1, len(taken) + 2) if plain(name := f"{stem}-{number}") not in taken)


def create_run(plan: Plan, name: str | None = None, parent: Path | None = None) -> Run:
    """The folder appears whole or not at all, and never in the place of another."""
    if parent is None:
        parent = runs_folder()
        name = fresh_name(f"{plan.settings.game}-{plan.config.learner}") if name is None else free_name(name)
    with drafting(folder := parent / str(name)) as draft:
        Run(draft).write_plan(plan)
    return Run(folder)
