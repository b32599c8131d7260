"""Starts a run's training, here or in a process of its own. The lock is taken before any learner loads."""

import contextlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import filelock

from ai.training.plan import Plan
from ai.training.processes import cores, interruptions
from ai.training.run_folder import ALIVE, Run, Status, create_run
from game.options.errors import UserError
from game.storage.folders import ROOT


@contextlib.contextmanager
def _free_core(run: Run, stopped: Callable[[], bool]) -> Iterator[None]:
    """Waits for one of the cores that the window leaves free."""
    slots = [filelock.FileLock(run.folder.parent / f".core-{n}", timeout=0) for n in range(max(cores() - 1, 1))]
    with contextlib.ExitStack() as held:
        while not any(slot.is_locked for slot in slots) and not stopped():
            for slot in slots:
                with contextlib.suppress(filelock.Timeout):
                    held.enter_context(slot)
                    break
            else:
                if (status := run.written_status()).state != "queued":
                    run.write_status(replace(status, state="queued"))
                time.sleep(0.3)
        yield


def new_run(plan: Plan, name: str | None = None) -> Run:
    """Makes the folder, once it is sure that the opponents and the device exist."""
    from ai.agents.registry import load_player

    plan.config.check_ready(plan.settings, load_player)
    return create_run(plan, name)


def train(run: Run, on_status: Callable[[Status], None] = lambda status: None, queued: bool = False) -> Status:
    """Trains until the budget is spent, or Ctrl-C or the run's folder asks for a stop."""
    run.plan()
    with run.locked(), interruptions() as interrupted, contextlib.ExitStack() as waiting:

        def stopped() -> bool:
            run.check_still_there()
            return interrupted.is_set() or run.request() == "stop"

        if queued:
            if hasattr(os, "nice"):
                os.nice(10)  # the window's threads then never wait for the core that this run is on
            waiting.enter_context(_free_core(run, stopped))
        else:
            run.ask("")
        status = replace(run.written_status(), state="stopped" if stopped() else "starting", reason="")
        run.write_status(status)
        if status.state == "stopped":
            return status
        from ai.training.trainer import train_locked

        return train_locked(run, stopped, on_status)


def launch(run: Run) -> None:
    """Trains in a fresh process that outlives this one. Its path is given, so no other main.py can shadow it."""
    if run.status().state in ALIVE:
        raise UserError(f"The run '{run.name}' is already training.")
    run.ask("")
    run.write_status(replace(run.written_status(), state="starting", reason=""))
    detached = getattr(subprocess, "DETACHED_PROCESS", 0) | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
    with run.log.open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, str(ROOT / "main.py"), "resume", run.name, "--queue"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0 if os.name == "posix" else None,
            creationflags=detached,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie
