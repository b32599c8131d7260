"""A run that is being set up in the window. Its settings are text until it starts."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ai.learners.config import Config
from ai.learners.registry import DEFAULT_LEARNER, LEARNERS, learners_for
from ai.training.launcher import launch, new_run
from ai.training.plan import Plan
from ai.training.run_folder import Run, fresh_name
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.fields import SEED, Option, Options, show


def _texts(options: Options) -> dict[str, str]:
    return {name: show(getattr(options, name)) for name in options.options()}


@dataclass
class Draft:
    game: type[Settings]
    learner: type[Config]
    texts: dict[str, str] = field(default_factory=dict)
    name: str = ""

    @classmethod
    def of(cls, plan: Plan) -> "Draft":
        return cls(
            type(plan.settings),
            type(plan.config),
            _texts(plan.settings) | _texts(plan.config) | {"seed": str(plan.seed)},
        )

    @classmethod
    def usual(cls, settings: Settings | None = None, learner: str = DEFAULT_LEARNER) -> "Draft":
        """The default learner if the one asked for cannot train on these settings."""
        settings = settings or next(iter(GAMES.values()))()
        kind = LEARNERS[learner if learner in learners_for(settings) else DEFAULT_LEARNER]
        return cls.of(Plan.of(settings, kind.for_game(settings)))

    def options(self) -> dict[str, Option]:
        return self.game.options() | {"seed": SEED} | self.learner.options()

    def setter(self, name: str) -> Callable[[str], None]:
        return functools.partial(self.texts.__setitem__, name)

    def settings(self) -> Settings:
        return self.game.of({name: self.texts[name] for name in self.game.options()})

    def plan(self) -> Plan:
        config = self.learner.of({name: self.texts[name] for name in self.learner.options()})
        return Plan.of(self.settings(), config, SEED.read("seed", self.texts["seed"]))

    def method_choices(self) -> tuple[str, ...]:
        """The variants that its paper compares; none where there is nothing to choose."""
        is_one_board = self.learner.method == "curriculum" and self.game().board() is None
        return () if is_one_board else self.learner.options()[self.learner.method].choices

    def start(self) -> Run:
        run = new_run(self.plan(), self.name if self.name.strip() else None)
        launch(run)
        return run

    def races(self) -> dict[str, list["Draft"]]:
        """Sets of variations on this draft that are worth running against each other."""

        def varied(name: str, values: tuple[str, ...]) -> list[Draft]:
            return [
                replace(
                    self,
                    texts=self.texts | {name: value},
                    name=value if name == self.learner.method else f"{name}-{value}".replace("_", "-"),
                )
                for value in values
            ]

        methods, rate, seed = self.method_choices(), self.plan().config.stored()["learning_rate"], self.plan().seed
        races = {}
        if len(methods) > 3:
            races["Three exploration methods"] = varied(
                self.learner.method, ("max-boltzmann", "error-driven", "greedy")
            )
            races["All eight exploration methods"] = varied(self.learner.method, methods)
        elif methods:
            races[" against ".join(methods)] = varied(self.learner.method, methods)
        if "mask" in self.texts:
            races["With and without the action mask"] = varied("mask", ("on", "off"))
        races["Three learning rates"] = varied("learning_rate", tuple(show(rate * factor) for factor in (0.25, 1, 4)))
        races["Three seeds"] = varied("seed", tuple(str(seed + n) for n in range(3)))
        return races


def start_race(drafts: list[Draft]) -> list[Run]:
    """Those beyond the free cores wait their turn."""
    plans = [draft.plan() for draft in drafts]
    runs = [new_run(plan, fresh_name(draft.name)) for plan, draft in zip(plans, drafts, strict=True)]
    for run in runs:
        launch(run)
    return runs
