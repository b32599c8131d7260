"""What there is to teach a bot with, and the runs that do it."""

import contextlib
from dataclasses import dataclass

from ai.agents.locations import fresh_name
from ai.learners.imitation.config import LAYER_OPTIONS, Imitation
from ai.learners.imitation.demonstrations import Demonstration, demonstrations, same_rules
from ai.learners.ppo.config import PPO
from ai.training.launcher import launch, new_run
from ai.training.plan import Plan
from ai.training.run_folder import Run, all_runs
from game.core.settings import Settings
from game.options.errors import UserError
from game.scores.store import Scores
from game.scores.trajectories import own_games

STEM_LIMIT = 40  # characters of a run's name that go into the names of the runs that follow it


@dataclass(frozen=True)
class Lesson:
    """One person's games under one rule set."""

    person: str  # their label
    settings: Settings  # the board that the bot is tested on
    last_played: float

    def games(self) -> list[Demonstration]:
        scores = Scores()
        return demonstrations(scores, own_games(scores, [self.person]), self.settings)

    def latest_run(self) -> Run | None:
        for run in all_runs():
            with contextlib.suppress(UserError, OSError):
                plan = run.plan()
                is_theirs = isinstance(plan.config, Imitation) and plan.config.people == (self.person,)
                if is_theirs and plan.settings == self.settings:
                    return run
        return None

    def teach(self) -> Run:
        config = Imitation.for_game(self.settings, {"people": (self.person,)})
        run = new_run(Plan.of(self.settings, config))
        launch(run)
        return run


def lessons(scores: Scores) -> list[Lesson]:
    """The most recently played first, each on the board of its last game."""
    found: dict[str, list[Lesson]] = {}
    ordered = []
    for game in reversed(own_games(scores)):
        theirs = found.setdefault(game.person.label, [])
        if not any(same_rules(lesson.settings, game.conditions.settings) for lesson in theirs):
            theirs.append(Lesson(game.person.label, game.conditions.settings, game.started))
            ordered.append(theirs[-1])
    return ordered


def go_on_from(taught: Run) -> list[Run]:
    """Two PPO runs that differ only in their starting weights: the taught bot's, and random ones."""
    plan = taught.plan()
    layers = {name: getattr(plan.config, name) for name in LAYER_OPTIONS}
    runs = []
    for start_from, stem in ((taught.name, f"from-{taught.name[:STEM_LIMIT]}"), ("", "from-nothing")):
        config = PPO.for_game(plan.settings, layers | {"start_from": start_from})
        runs.append(new_run(Plan.of(plan.settings, config, plan.seed), fresh_name(stem)))
    for run in runs:
        launch(run)
    return runs
