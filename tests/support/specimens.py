"""Makes a small file of every format that `fixtures.furnish` does not. Scripts stand in for all the people."""

import contextlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest import mock

import gymnasium

from ai.envs import Watched
from ai.experiments.guided.questions import EXPERIMENTS
from ai.experiments.sweeps import running
from ai.experiments.tournament import holding
from ai.training import trainer
from ai.training.run_folder import create_run
from ai.training.trainer import Trainer
from game.bomberman.settings import Bomberman
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.snake.settings import Snake
from game.storage.folders import ASSETS, ROOT, saves
from game.ui.input.preferences import Preferences

from boards import played
from commands import TINY_QLEARNING, report, run
from fixtures import record, win_first_rung

SWEEP = f"sweep {TINY_QLEARNING} --vary discount 0.9 0.95 --seeds 1"
TOURNAMENT = "tournament bomberman --players random scripted wait dodger paper --games 1"
IMITATION = "train snake --size 6x5 --learner imitation --people Script --hidden 8 --steps 512 --tests 2 --test-games 1"
BLINK_OF_PPO = "--steps 96 --side-by-side 4 --rollout 8 --hidden 8 --tests 1 --test-games 1"


@contextlib.contextmanager
def in_one_process():
    """Sweeps and tournaments get a thread in place of worker processes, which are slow to start."""

    @contextlib.contextmanager
    def one_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            yield executor, 1

    with mock.patch.object(running, "workers", one_thread), mock.patch.object(holding, "workers", one_thread):
        yield


def record_games_to_imitate():
    record(Scores(), "Script", "scripted", conditions=Conditions.measured(Snake(), "normal"))


def finish_long_commands():
    """Imitation, a sweep without its report, and a tournament, from wherever each has got to."""
    always_saving = mock.patch.multiple(trainer, SAVE_EVERY=0, PUBLISH_EVERY=0, SAVING_SHARE=float("inf"))
    with always_saving, in_one_process(), mock.patch("ai.experiments.sweeps.report.write_report"):
        has_begun = (saves() / "runs/taught").exists()
        report("resume taught" if has_begun else f"{IMITATION} --name taught")
        report(SWEEP, "--out", saves() / "sweep")
        return report(TOURNAMENT)


def _make_watched_run():
    with Watched(gymnasium.make("FuseFang/Snake-v0", size="6x5"), "watched") as environment:
        environment.reset(seed=0)
        while not environment.step(0)[2]:
            pass
    (game,) = (saves() / "runs/watched/games").iterdir()
    game.rename(game.with_stem("1"))


def _make_guided_runs():
    """They pass for finished, though they have hardly begun."""
    for name, variant in zip(("control", "changed"), EXPERIMENTS[0].variants, strict=True):
        made = create_run(variant.plan(1), name)
        status = Trainer(made).train(lambda: True, lambda status: None)
        made.write_status(replace(status, state="finished"))


def _make_runs():
    record_games_to_imitate()
    report(IMITATION, "--name", "taught")
    report(f"train bomberman {BLINK_OF_PPO} --opponent easy --name rivalled")
    _make_watched_run()
    _make_guided_runs()


def _make_maps():
    """One that can be played, and a drawing that was saved to finish later."""
    arena = (ASSETS / "editor/bomberman.txt").read_text("utf-8")
    folder = saves() / "maps/bomberman"
    folder.mkdir(parents=True)
    (folder / "Mine.txt").write_text(arena, "utf-8")
    (folder / "Unfinished.txt").write_text(arena.replace("1", "."), "utf-8")
    played(Bomberman("arcade", map=folder / "Mine.txt"), 1, turns=9).replay().save(saves() / "mapped.ffreplay")


def _make_study():
    (saves() / "study").mkdir()
    for name in ("runs.csv", "curves.csv"):
        head, *rows = (ROOT / "docs/studies/snake" / name).read_bytes().splitlines(keepends=True)
        kept = [row for row in rows if b"ppo-12x8" in row and (b"-s1-" in row or b"-s2-" in row)]
        (saves() / "study" / name).write_bytes(b"".join([head, *kept]))


def _make_unfinished_tournament():
    with mock.patch.object(holding, "write_report", side_effect=KeyboardInterrupt):
        run(TOURNAMENT, "--out", saves() / "tournament")


def make_specimens():
    Preferences().save()
    shutil.copy(ROOT / "tests/data/replays/snake-race.ffreplay", saves() / "game.ffreplay")
    win_first_rung(Scores(saves() / "ladder.db"), "Player")
    _make_runs()
    _make_maps()
    _make_study()
    with in_one_process():
        report(SWEEP, "--out", saves() / "sweep")
        _make_unfinished_tournament()
