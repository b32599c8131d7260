"""Processes that do a trainer's slow first steps before a run is asked for: importing, and compiling."""

import contextlib
import importlib
import json
import os
import subprocess
import threading
from pathlib import Path

import filelock

from ai.learners.registry import LEARNERS, learners_for
from ai.training.launcher import spawn, train
from ai.training.run_folder import Run
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError
from game.storage.folders import ROOT

SLOW_IMPORTS = ("ai.training.trainer", "torch")


def _spawn_calling(function: str, stdin: int) -> "subprocess.Popen[bytes]":
    """-P keeps the current folder, which may have an `ai` of its own, off the path."""
    code = f"import sys; sys.path.insert(0, {str(ROOT)!a}); from {__name__} import {function}; {function}()"
    return spawn(["-P", "-c", code], stdin, subprocess.DEVNULL)


class Standby:
    """A trainer that waits to be told its run. It leaves when it is dismissed, or when this process ends."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if self._process is None:
            self._process = _spawn_calling("wait_for_a_run", subprocess.PIPE)

    def _tell(self, line: str) -> bool:
        process = self._process
        self._process = None
        if process is None or process.stdin is None:
            return False
        try:
            with process.stdin:
                process.stdin.write(line.encode())
        except OSError:  # it has died
            return False
        return True

    def hand_over(self, run: Run) -> bool:
        """Returns whether a trainer was waiting, and has taken the run."""
        return self._tell(json.dumps(str(run.folder.absolute())))

    def dismiss(self) -> None:
        self._tell("")


def wait_for_a_run() -> None:
    # On Windows a DLL cannot load while a thread waits on standard input, so the pipe is moved.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # On a thread, so that the run's lock is taken in time however long the imports take.
    importing = threading.Thread(target=lambda: [importlib.import_module(name) for name in SLOW_IMPORTS], daemon=True)
    importing.start()
    line = pipe.read()
    if not line:
        os._exit(0)  # without waiting for the imports
    run = Run(Path(json.loads(line)))
    with run.log.open("ab") as log:
        os.dup2(log.fileno(), 2)
    train(run, queued=True, once_locked=importing.join)


def _compiled_mark() -> Path:
    from game.core.kernel import CACHE, sources_key

    return CACHE / "kernels" / sources_key() / "training-compiled"


def compile_in_background() -> None:
    """Once for each version of the kernels, and only where they can be kept."""
    mark = _compiled_mark()
    if not mark.exists() and os.access(mark.parent, os.W_OK):
        _spawn_calling("compile_ahead", subprocess.DEVNULL)


def _compile_learners(settings: Settings) -> None:
    """Trains each until its first update."""
    from ai.agents.registry import load_player

    for name in learners_for(settings):
        config = LEARNERS[name].for_game(settings)
        try:
            config.check_ready(settings, load_player)
        except UserError:  # such as for want of games to learn from
            continue
        learner = config.make_learner(settings, 0, load_player)
        next(progress for progress in learner.train(config.budget) if progress.steps)


def compile_ahead() -> None:
    """The window compiles the games' rules meanwhile, from the first game on, so this starts from the last."""
    from game.session.session import warm_up

    if hasattr(os, "nice"):
        os.nice(19)
    mark = _compiled_mark()
    with contextlib.suppress(filelock.Timeout), filelock.FileLock(mark.with_suffix(".lock"), timeout=0):
        for kind in reversed(GAMES.values()):
            warm_up(kind.of(kind.for_fun), [])
        for kind in GAMES.values():
            _compile_learners(kind())
        mark.touch()
