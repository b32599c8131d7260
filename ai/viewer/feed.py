"""Follows a run's folder. `poll` is for a background thread; every attribute is replaced whole, never changed."""

import contextlib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ai.agents.bot import Bot, load_bot
from ai.agents.sampling import action_probabilities
from ai.training.metrics import Metrics
from ai.training.run_folder import Run
from ai.training.status import Status
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Script
from game.core.rng import draw
from game.core.settings import Settings
from game.options.errors import UserError, explain
from game.session.replay import SUFFIX, Replay, load_replay
from game.session.session import warm_up

MOST_LOADED = 16  # snapshots


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One moment of a run: its weights, or for a learner that leaves none here, a game that it played."""

    path: Path
    steps: int
    board: Settings
    bot: Bot | None = None
    replay: Replay | None = None


@functools.lru_cache(maxsize=4096)
def steps_of(path: Path) -> int:
    return int(path.stem)


def _load(path: Path) -> Snapshot:
    if path.suffix == SUFFIX:
        replay = load_replay(path)
        return Snapshot(path, steps_of(path), replay.setup.settings, replay=replay)
    bot = load_bot(path)
    return Snapshot(path, int(bot.spec.steps), bot.spec.board, bot=bot)


def _recorded_games(run: Run) -> list[Path]:
    return sorted((path for path in run.folder.glob(f"games/*{SUFFIX}") if path.stem.isdecimal()), key=steps_of)


def _get_ready(settings: Settings, encoding_name: str) -> None:
    """Compiles all that a run's bots will need, which may take seconds, before there is one."""
    warm_up(settings, [Script(settings, "scripted")])
    view = GameBatch.seeded(settings, [0]).view(np.arange(1), 0)
    settings.encoding(encoding_name).observe(view)
    action_probabilities(draw(*view[1:])[None].astype(np.float32), 1, 0.0, 1.0)


class Feed:
    def __init__(self, run: Run, with_weights: bool = True) -> None:
        self.run = run
        self.plan = run.plan()
        self.status = run.status()
        self.encoding_name = self.plan.config.encoding
        self.columns: dict[str, Array] = {}
        self.history: list[Path] = []  # oldest first
        self.newest: Snapshot | None = None
        self.moment: Path | None = None  # the snapshot that the person has chosen, if any
        self.trouble = ""
        self.has_looked = False  # at everything, at least once
        self.wake: Callable[[], None] = lambda: None  # asks for a poll at once
        self._stages = {stage.board(): stage for stage in self.plan.settings.stages()}
        self._with_weights = with_weights
        self._metrics = Metrics(run.metrics)
        self._has_unshown_rows = False
        self._newest_version: tuple[Path, int] | None = None
        self._wanted: tuple[Path, ...] = ()
        self._loaded: dict[Path, Snapshot] = {}
        self._damaged: set[Path] = set()
        if with_weights:
            _get_ready(self.plan.settings, self.encoding_name)

    @property
    def bot(self) -> Bot | None:
        """The newest weights."""
        return self.newest.bot if self.newest else None

    @property
    def board(self) -> Settings:
        """What the run is tested on now."""
        return self._stages.get(self.status.size, self.plan.settings)

    def snapshot(self, path: Path) -> Snapshot | None:
        """None until a poll has loaded it."""
        self._wanted = (*(other for other in self._wanted if other != path), path)[-MOST_LOADED:]
        loaded = self._loaded.get(path)
        if loaded is None:
            self.wake()
        return loaded

    def poll(self) -> bool:
        """Returns whether there is more to read at once."""
        if not self.run.folder.is_dir():
            self.status = Status("deleted")
            self.trouble = f"The run's folder, {self.run.folder}, is gone."
            return False
        troubles = []
        readers: list[Callable[[], bool | None]] = [self._read_metrics, self._read_status]
        if self._with_weights:
            readers += [self._read_history, self._read_newest, self._read_wanted]
        for read in readers:
            try:
                if read():
                    return True
            except (UserError, OSError) as error:  # one damaged file keeps no other from being shown
                troubles.append(explain(error))
        self.trouble = " ".join(troubles)
        self.has_looked = True
        return False

    def _read_metrics(self) -> bool:
        more = self._metrics.read_some()
        has_caught_up = self._has_unshown_rows and not more
        if has_caught_up:
            self.columns = self._metrics.columns()
        self._has_unshown_rows = more
        return more or has_caught_up  # so that the curves are shown before any weights, which may be slow to load

    def _read_status(self) -> None:
        status = self.run.status()
        if self.run.folder.is_dir():  # one that was deleted as we read has not failed
            self.status = status
        self.plan = self.run.plan()

    def _read_history(self) -> None:
        paths = self.run.history() or _recorded_games(self.run)
        self.history = [path for path in paths if path not in self._damaged]

    def _read_newest(self) -> None:
        path = self.run.newest
        if self.history and not path.exists():
            path = self.history[-1]
        with contextlib.suppress(FileNotFoundError):
            version = (path, path.stat().st_mtime_ns)
            if version != self._newest_version:
                self.newest = _load(path)
                self._newest_version = version

    def _read_wanted(self) -> None:
        wanted = self._wanted
        self._loaded = {path: snapshot for path, snapshot in self._loaded.items() if path in wanted}
        for path in reversed(wanted):
            if path in self._loaded or path not in self.history:
                continue
            try:
                self._loaded = self._loaded | {path: _load(path)}
            except UserError:
                if path.exists():  # else it was thinned away as we read
                    self._damaged.add(path)
                    raise
