"""Follows a run's folder. `poll` is for a background thread; every attribute is replaced whole, never changed."""

import contextlib
from pathlib import Path

from ai.agents.bot import Bot, load_bot
from ai.training.metrics import Metrics
from ai.training.run_folder import Run, Status
from ai.viewer.transitions import get_ready
from game.core.kernel import Array
from game.core.settings import Settings
from game.options.errors import UserError, explain


class Feed:
    def __init__(self, run: Run, with_weights: bool = True) -> None:
        self.run, self.plan, self.status = run, run.plan(), run.status()
        self.columns: dict[str, Array] = {}
        self.history: list[Path] = []
        self.bot: Bot | None = None
        self.moment: Path | None = None  # the snapshot to show, or None to follow the newest
        self.trouble = ""
        self._stages = {stage.board(): stage for stage in self.plan.settings.stages()}
        self._with_weights, self._metrics, self._unshown = with_weights, Metrics(run.metrics), False
        self._loaded: tuple[Path, int] | None = None
        if with_weights:
            get_ready(self.plan.settings)

    def poll(self) -> bool:
        """Returns whether there is more to read at once."""
        if not self.run.folder.is_dir():
            self.status, self.trouble = Status("deleted"), f"The run's folder, {self.run.folder}, is gone."
            return False
        troubles, more = [], False
        for read in (self._read_metrics, self._read_status, self._read_weights):
            try:
                if more := bool(read()):
                    return True
            except (UserError, OSError) as error:  # one damaged file keeps no other from being shown
                troubles.append(explain(error))
        self.trouble = " ".join(troubles)
        return more

    def _read_metrics(self) -> bool:
        more = self._metrics.read_some()
        if self._unshown and not more:
            self.columns = self._metrics.columns()
        self._unshown = more
        return more

    def _read_status(self) -> None:
        self.status, self.plan = self.run.status(), self.run.plan()

    def _read_weights(self) -> None:
        if not self._with_weights:
            return
        self.history = self.run.history()
        if (moment := self.moment) and moment not in self.history:  # thinned away, so take the one before
            self.moment = max((path for path in self.history if path < moment), default=None)
        path = self.moment or self.run.newest
        with contextlib.suppress(FileNotFoundError):
            if (version := (path, path.stat().st_mtime_ns)) != self._loaded:
                self.bot, self._loaded = load_bot(path), version

    @property
    def board(self) -> Settings:
        """What the run is tested on now."""
        return self._stages.get(self.status.size, self.plan.settings)

    @property
    def place(self) -> int:
        """Along the timeline, whose last place is the newest weights."""
        history, moment = self.history, self.moment
        return history.index(moment) if moment in history else len(history)

    def go_to(self, place: int) -> None:
        history = self.history
        self.moment = history[max(place, 0)] if history and place < len(history) else None
