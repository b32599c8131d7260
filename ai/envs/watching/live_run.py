"""Writes the run's folder: its curves, its status and its recent games."""

import atexit
import contextlib
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ai.agents.locations import fresh_name, runs_folder, taken_names
from ai.envs.recorder import EnvSetup, Episodes
from ai.learners.learner import Progress
from ai.training.foreign import WATCHED, foreign_config
from ai.training.metrics_log import MetricsLog, row_for
from ai.training.plan import Plan
from ai.training.run_folder import Run, create_run
from ai.training.snapshots import thinned
from ai.training.status import ALIVE, Status, even_curve
from game.core.evaluation import Results
from game.core.kernel import Array
from game.options.errors import UserError, explain, plain
from game.session.replay import SUFFIX, Length, Replay, Setup
from game.storage.names import NAME_LIMIT, file_name

WRITE_EVERY = 1.0  # seconds, at the least
WRITING_SHARE = 0.01  # of the time that it may take, however slow the disk
FEWEST_EPISODES = 20  # in a row of the metrics
GROWTH = 1.01  # of the steps from one row to the next, at the least, so that a long run has few rows
KEPT_GAMES = 64


def _new_run(plan: Plan, name: str) -> Run:
    """A script that is run again gets a numbered name, and the earlier run stays."""
    if Run(runs_folder() / name).status().state in ALIVE:
        raise UserError(
            f"The run '{name}' is training in another process. Give another name. If these are the copies of one "
            "vector environment, put Watched round the whole of it."
        )
    if plain(name) in map(plain, taken_names()):
        name = fresh_name(name[: NAME_LIMIT - 5])
    return create_run(plan, name)


class LiveRun:
    def __init__(self, name: str, env_setup: EnvSetup, budget: int | None) -> None:
        self.env_setup = env_setup
        self.budget = budget
        self.status = Status("training", size=env_setup.settings.board())
        self.recording = True
        self._masked = False
        self._plan = self._plan_so_far()
        self.run = _new_run(self._plan, file_name(name))
        self._lock = contextlib.ExitStack()
        self._lock.enter_context(self.run.locked())
        self.run.write_status(self.status)
        self._log = MetricsLog(self.run.metrics, 0, [])
        self._steps = 0
        self._games = 0
        self._outcomes: list[dict[str, Array]] = []  # since the last row
        self._game: tuple[int, bytes] | None = None
        self._kept_games: list[int] = []  # by their steps
        self._row_steps: list[float] = []
        self._row_scores: list[float] = []
        self._games_in_rows = 0
        self._written_at = time.monotonic()
        self._interval = WRITE_EVERY
        atexit.register(self.stop)  # its watchers finish it first, unless the program ends in an exception

    def _plan_so_far(self) -> Plan:
        """With no budget given, the steps so far stand for it."""
        env_setup = self.env_setup
        settings = env_setup.settings
        aids = list(settings.encoding(env_setup.encoding).aids)
        if self._masked:
            aids.append("mask")
        stored = {"encoding": env_setup.encoding, "hide": env_setup.hide, "reward": env_setup.reward}
        budget = self.budget or max(self.status.steps, 1)
        return Plan.of(settings, foreign_config(WATCHED, stored | {"aids_used": aids}, budget, settings))

    def add(self, taken: Sequence[Episodes]) -> None:
        if not self.recording:
            return
        for episodes in taken:
            self._steps += episodes.steps
            self._games += episodes.games
            self._outcomes += episodes.outcomes
            self._game = episodes.game or self._game
            self._masked |= episodes.masked

    def write_if_due(self) -> None:
        start = time.monotonic()
        if self.recording and start - self._written_at >= self._interval:
            with self._warning_on_failure():
                self._write("training")
                self._interval = max(WRITE_EVERY, (time.monotonic() - start) / WRITING_SHARE)
                self._follow_request()

    def finish(self) -> None:
        """A learner may count the step that resets a game of a vector, which is no step of any game."""
        self._end("stopped" if self._steps + self._games < (self.budget or 0) else "finished")

    def stop(self) -> None:
        self._end("stopped")

    def _end(self, state: str) -> None:
        if self.recording:
            with self._warning_on_failure():
                self._write(state)
            self._release()

    def _release(self) -> None:
        self.recording = False
        self._lock.close()
        atexit.unregister(self.stop)

    @contextlib.contextmanager
    def _warning_on_failure(self) -> Iterator[None]:
        """A full disk or a deleted folder must not cost someone their training."""
        try:
            yield
        except (OSError, UserError) as error:
            self._release()
            warnings.warn(f"The run '{self.run.name}' is no longer recorded: {explain(error)}", stacklevel=1)

    def _follow_request(self) -> None:
        """Stop ends the recording only, since ending the learner would lose what it has not saved."""
        if self.run.request() == "pause":
            self.run.write_status(replace(self.status, state="paused"))
            self.run.wait_while_paused()
            self.run.write_status(self.status)
            self._written_at = time.monotonic()
        if self.run.request() == "stop":
            self.stop()

    def _write(self, state: str) -> None:
        self.run.check_still_there()
        self._update_status(state)
        is_last = state != "training"
        if self._outcomes and (is_last or self._is_row_due()):
            self._add_row()
        self._log.flush()
        if self._game:
            self._keep_game(*self._game)
            self._game = None
        if (plan := self._plan_so_far()) != self._plan:
            self.run.write_plan(plan)
            self._plan = plan
        self.run.write_status(self.status)

    def _is_row_due(self) -> bool:
        last_row_steps = self._row_steps[-1] if self._row_steps else 0
        new_games = self._games - self._games_in_rows
        return self._steps >= GROWTH * last_row_steps and new_games >= FEWEST_EPISODES

    def _update_status(self, state: str) -> None:
        now = time.monotonic()
        interval = max(now - self._written_at, 1e-9)
        self._written_at = now
        speed = (self._steps - self.status.steps) / interval
        seconds_left = None
        if self.budget and speed:
            seconds_left = max(self.budget - self._steps, 0) / speed
        self.status = replace(
            self.status,
            state=state,
            spent=(self.budget or self._steps) if state == "finished" else self._steps,
            games=self._games,
            steps=self._steps,
            seconds=self.status.seconds + interval,
            steps_per_second=speed,
            seconds_left=seconds_left,
        )

    def _add_row(self) -> None:
        settings = self.env_setup.settings
        columns = {name: np.concatenate([part[name] for part in self._outcomes]) for name in self._outcomes[0]}
        results = Results(settings, {name: columns[name] for name in settings.measures}, columns["ending"])
        progress = Progress(self._steps, self._games, self._steps, settings, results)
        self._log.add(row_for(self._log.tests + 1, progress, self.status.seconds))
        self._outcomes = []
        self._games_in_rows = self._games
        self._row_steps.append(self._steps)
        self._row_scores.append(results.means()[settings.score])
        curve = even_curve(self._row_steps, self._row_scores)
        self.status = replace(self.status, best=max(self._row_scores), curve=curve)

    def _game_file(self, steps: int) -> Path:
        return self.run.folder / "games" / f"{steps:013}{SUFFIX}"

    def _keep_game(self, seed: int, actions: bytes) -> None:
        """The newest always stays. Those before it are thinned as snapshots are."""
        names = (self.run.name, *self.env_setup.opponents)
        turns = np.frombuffer(actions, np.int8).reshape(-1, len(names))
        setup = Setup(self.env_setup.settings, seed, names, Length(steps=len(turns), measured=True))
        Replay(setup, turns).save(self._game_file(self._steps))
        earlier = self._kept_games
        history = thinned(earlier[:-1], earlier[-1], KEPT_GAMES - 1) if earlier else []
        self._kept_games = sorted({*history, self._steps})
        for steps in set(earlier) - set(self._kept_games):
            with contextlib.suppress(OSError):  # on Windows, a viewer may be reading it
                self._game_file(steps).unlink()
