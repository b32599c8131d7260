"""Starts a run's training, here or in a process of its own. The lock is taken before any learner loads."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import IO

from ai.training.interruptions import interruptions
from ai.training.plan import Plan
from ai.training.queueing import CoreSlot
from ai.training.run_folder import Run, create_run
from ai.training.status import ALIVE, Status
from game.options.errors import UserError
from game.storage.folders import ROOT


def new_run(plan: Plan, name: str | None = None) -> Run:
    """Makes the folder, once it is sure that the opponents and the device exist."""
    from ai.agents.registry import load_player

    plan.config.check_ready(plan.settings, load_player)
    return create_run(plan, name)


def train(
    run: Run,
    on_status: Callable[[Status], None] = lambda status: None,
    queued: bool = False,
    once_locked: Callable[[], object] = lambda: None,
) -> Status:
    """Trains until the budget is spent, or Ctrl-C or the run's folder asks for a stop."""
    run.plan()
    with run.locked(), interruptions() as interrupted:
        run.check_resumable()

        def stopped() -> bool:
            run.check_still_there()
            return interrupted.is_set() or run.request() == "stop"

        # `launch` has cleared the old request itself, so one that is there now was meant for this process.
        launched = queued and run.written_status().state == "starting"
        if not launched:
            run.ask("")
        slot = CoreSlot(run, stopped) if queued else None
        try:
            if slot:
                if hasattr(os, "nice"):
                    os.nice(10)  # the window's threads then never wait for the core that this run is on
                slot.acquire()
            status = replace(run.written_status(), state="stopped" if stopped() else "starting", reason="")
            run.write_status(status)
            if status.state == "stopped":
                return status
            once_locked()
            from ai.training.trainer import train_locked

            return train_locked(run, stopped, on_status, slot)
        finally:
            if slot:
                slot.release()


def spawn(arguments: Sequence[str], stdin: int, output: int | IO[bytes]) -> "subprocess.Popen[bytes]":
    """A fresh Python that outlives this one."""
    # Not DETACHED_PROCESS: a virtual environment's python.exe would then open a console for the real one.
    windows_flags = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
    process = subprocess.Popen(
        [sys.executable, *arguments],
        stdin=stdin,
        stdout=output,
        stderr=output,
        process_group=0 if os.name == "posix" else None,
        creationflags=windows_flags,
    )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie
    return process


def launch(run: Run, hand_over: Callable[[Run], bool] = lambda run: False) -> None:
    """Trains in another process: one that `hand_over` finds waiting, or else a fresh one."""
    if run.status().state in ALIVE:
        raise UserError(f"The run '{run.name}' is already training.")
    run.check_resumable()
    run.ask("")
    run.write_status(replace(run.written_status(), state="starting", reason=""))
    if hand_over(run):
        return
    with run.log.open("ab") as log:
        # By its path, so that no other main.py can shadow it.
        spawn([str(ROOT / "main.py"), "resume", run.name, "--queue"], subprocess.DEVNULL, log)
