"""Reads a run's plan and tests for the screens: how far it has got, and how it did at a given age."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ai.agents.bot import Bot
from ai.training.plan import Plan
from ai.training.run_folder import aids_of
from ai.training.status import Status
from ai.viewer.story import glossary
from game.core.kernel import Array
from game.core.settings import Settings
from game.options.formatting import duration, figure, quantity

Columns = Mapping[str, Array]
SHARES = ("win_rate", "early_win_rate", "fill", "agreement", "commonest_move")
LENGTHS = ("turns", "steps")  # the measures that say how long a game lasts


@dataclass(frozen=True)
class Test:
    """One row of the metrics. Figures that the run lacks are left out."""

    measures: dict[str, float]
    endings: dict[str, float]
    seconds: float

    @property
    def game_length(self) -> float | None:
        return next((self.measures[name] for name in LENGTHS if name in self.measures), None)


def row_at(columns: Columns, steps: float) -> int | None:
    """The last test made by then."""
    if not columns:
        return None
    made = np.flatnonzero(columns["total_steps"] <= steps)
    return int(made[-1]) if len(made) else None


def result_at(settings: Settings, columns: Columns, steps: float) -> Test | None:
    row = row_at(columns, steps)
    if row is None:
        return None
    known = {name: float(values[row]) for name, values in columns.items() if np.isfinite(values[row])}
    return Test(
        measures={name: known[name] for name in settings.measures if name in known},
        endings={name: known[f"end: {name}"] for name in settings.endings if f"end: {name}" in known},
        seconds=known.get("seconds", 0.0),
    )


def measure_text(measure: str, value: float) -> str:
    if measure in SHARES:
        return f"{value:.0%}"
    return figure(value, beside=2)


def age_text(steps: float) -> str:
    return f"{quantity(steps)} steps"


def units_per_budget(plan: Plan) -> int:
    """Games in one unit of the budget, or 1 where that is counted in games or steps."""
    return int(getattr(plan.config, "training_games", 1))


def spent(plan: Plan, status: Status, columns: Columns) -> int:
    """The trainer writes its status less often than its tests, so the later of the two counts."""
    if not columns:
        return status.spent
    column = "total_steps" if plan.config.unit == "steps" else "games"
    return max(status.spent, int(max(columns[column][-1], 0)) // units_per_budget(plan))


def progress_text(plan: Plan, status: Status, columns: Columns) -> str:
    if status.state == "queued":
        return "waiting for a free core"
    done = spent(plan, status, columns)
    if status.state == "finished":
        return f"{quantity(done)} {plan.config.unit} in {duration(status.seconds)}"
    words = [f"{quantity(done)} of {quantity(plan.budget)} {plan.config.unit}"]
    if status.state != "training":
        words.append(f"in {duration(status.seconds)}")
    elif status.seconds_left is not None:
        words.append(f"{quantity(status.steps_per_second)} steps/s")
        words.append(f"{duration(status.seconds_left)} left")
    return " · ".join(words)


def known_aids_text(aids: list[str] | None) -> str:
    """Another program's learner may have help that we cannot see."""
    return "aids unknown" if aids is None else glossary.aids_words(tuple(aids))


def aids_text(plan: Plan) -> str:
    return known_aids_text(aids_of(plan))


def about_aids(plan: Plan) -> str:
    aids = aids_of(plan)
    if aids is None:
        return "Another program trained this run, so what help its learner had is not known here."
    return glossary.about_aids(tuple(aids))


def reward_text(plan: Plan, bot: Bot) -> str:
    """How the bot's reward differed from the rule set's own at its age."""
    usual = plan.settings.rule_set.reward
    changes = [
        f"{event} {quantity(weight)}" for event, weight in bot.spec.reward.items() if weight != usual.get(event, 0)
    ]
    words = f"Shaped reward: {', '.join(changes)}." if changes else "The rule set's own reward."
    if ramp := getattr(plan.config, "death_ramp", 0):
        words += f" Death's cost is phased in over the first {ramp:.0%} of the run."
    return words


def about_measure(plan: Plan, measure: str) -> str:
    return glossary.ABOUT_FOREIGN if plan.is_foreign else glossary.about(measure)
