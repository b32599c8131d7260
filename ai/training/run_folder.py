"""The run folder: the only link between a training process and whoever watches it. Quick to import."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import filelock

from ai.agents.locations import NEWEST, free_name, fresh_name, run_folders, runs_folder
from ai.learners.user_code import check_allowed, code_in
from ai.training.foreign import ForeignConfig
from ai.training.plan import Plan
from ai.training.players import copy_players
from ai.training.status import ALIVE, Status, read_status, write_status
from game.options.errors import UserError, explain, pick
from game.storage.formats import Format, reading_json
from game.storage.sharing import retrying
from game.storage.writing import delete_folder, drafting, replacing, write_json

PLAN_FORMAT = Format("run")
STARTUP_SECONDS = 15  # a trainer that has not taken the lock by then never will
PAUSE_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def typed_name(self) -> str:
        """As it is written in a command."""
        return f'"{self.name}"' if " " in self.name else self.name

    @property
    def config(self) -> Path:
        return self.folder / "config.json"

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
    def players(self) -> Path:
        return self.folder / "players"

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    def code_copy(self, option: str) -> Path:
        """Of the file that an option named. It is for people: the config holds the text that runs."""
        return self.folder / f"{option}.py"

    def snapshot(self, steps: int) -> Path:
        return self.newest.with_stem(f"{steps:013}")

    def history(self) -> list[Path]:
        """The earlier snapshots, oldest first. Each is named by its steps."""
        return sorted(path for path in self.newest.parent.glob("*.safetensors") if path.stem.isdecimal())

    def plan(self) -> Plan:
        with reading_json(self.config, PLAN_FORMAT) as stored:
            return Plan.read(stored)

    def check_still_there(self) -> None:
        if not self.config.exists():
            raise UserError(f"The run '{self.name}' was deleted while it trained.")

    def check_resumable(self) -> None:
        """Refuses a run that cannot go on from where it was, before any of its files is touched."""
        plan = self.plan()
        if plan.is_foreign:
            raise UserError(
                f"'{self.name}' was trained by '{plan.config.learner}', a learner that this program does not have. "
                "It can be watched and compared here, but only that learner can train it further."
            )
        check_allowed(plan.config, f"resume {self.typed_name}")
        if not self.checkpoint.exists() and self._has_trained():
            raise UserError(
                f"{self.checkpoint} is missing, so the run cannot go on from where it was. "
                "Put the file back, or start a new run."
            )

    def _has_trained(self) -> bool:
        """The trainer writes its first checkpoint before any of these."""
        has_metrics = self.metrics.exists() and self.metrics.stat().st_size > 0
        has_history = len(self.history()) > 2  # step 0 and the first test come before the checkpoint
        return has_metrics or has_history or self.written_status().steps > 0

    def write_plan(self, plan: Plan) -> None:
        write_json(self.config, PLAN_FORMAT.stamp() | plan.stored())

    def write_status(self, status: Status) -> None:
        write_status(self.folder / "status.json", status)

    def written_status(self) -> Status:
        return read_status(self.folder / "status.json")

    def status(self) -> Status:
        """The true state: a run whose trainer has vanished has failed, whatever it last wrote."""
        status = self.written_status()
        on_its_way = status.state == "starting" and time.time() - status.updated < STARTUP_SECONDS
        if status.state not in ALIVE or on_its_way or self.is_locked():
            return status
        status = self.written_status()
        if status.state not in ALIVE:  # it ended between our two looks
            return status
        return replace(status, state="failed", reason="Its process was killed, or the machine went down.")

    def is_locked(self) -> bool:
        try:
            if not (self.folder / "lock").exists():
                return False
            with filelock.FileLock(self.folder / "lock", timeout=0):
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
        try:
            return retrying((self.folder / "request").read_bytes).decode(errors="replace").strip()
        except FileNotFoundError:
            return ""

    def wait_while_paused(self, stopped: Callable[[], bool] = lambda: False) -> None:
        while self.request() == "pause" and not stopped():
            time.sleep(PAUSE_POLL_SECONDS)

    def extend(self, budget: int) -> None:
        """Raises the budget. Schedules go by the config's own, so they stay at their last values."""
        with self.locked():
            self.check_resumable()
            plan = self.plan()
            if budget < plan.budget:
                raise UserError(
                    f"'{self.name}' already has a budget of {plan.budget:,} {plan.config.unit}. Ask for more."
                )
            self.write_plan(replace(plan, budget=budget))

    def rename(self, name: str) -> "Run":
        with self.locked():
            folder = self.folder.with_name(free_name(name, apart_from=self.name))
        return Run(retrying(lambda: self.folder.rename(folder)))

    def delete(self) -> None:
        with self.locked():
            pass  # no one is training it; Windows cannot move the folder while we hold its lock
        try:
            delete_folder(self.folder)
        except PermissionError as error:
            raise UserError(
                f"{self.folder} cannot be deleted: it is read-only, or another program has one of its files open."
            ) from error

    def summary(self) -> dict[str, Any]:
        """The run's line in `fusefang runs`."""
        try:
            plan = self.plan()
        except (UserError, OSError) as error:
            return {"name": self.name, "state": "damaged", "reason": explain(error)}
        status = self.status()
        return {
            "name": self.name,
            "state": status.state,
            "reason": status.reason,
            "game": plan.settings.game,
            "learner": plan.config.learner,
            "aids": aids_of(plan),
            "about": f"{plan.settings} · {plan.config.describe(plan.settings)}",
            "done": min(status.spent / plan.budget, 1),
            "games": status.games,
            "steps": status.steps,
            "seconds": status.seconds,
            "best": status.best,
            "curve": status.curve,
            "updated": status.updated,
        }


def aids_of(plan: Plan) -> list[str] | None:
    """None for another program's run that does not say."""
    if isinstance(plan.config, ForeignConfig) and not plan.config.watched:
        return None
    return list(plan.config.aids(plan.settings))


def all_runs() -> list[Run]:
    """The most recently active first."""
    return [Run(folder) for folder in run_folders()]


def find_run(name: str) -> Run:
    return Run(runs_folder() / pick(name, (run.name for run in all_runs()), "run"))


def create_run(plan: Plan, name: str | None = None, parent: Path | None = None) -> Run:
    """The folder appears whole or not at all, and never in the place of another."""
    if parent is None:
        parent = runs_folder()
        name = fresh_name(f"{plan.settings.game}-{plan.config.learner}") if name is None else free_name(name)
    folder = parent / str(name)
    with drafting(folder) as draft:
        Run(draft).write_plan(plan)
        copy_players(plan, Run(draft).players)
        for option, code in code_in(plan.config).items():
            Run(draft).code_copy(option).write_text(code.source, encoding="utf-8")
    return Run(folder)
