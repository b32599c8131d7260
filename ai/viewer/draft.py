"""A run that is being set up in the window: what the person has changed, over the defaults that suit the rest."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ai.agents.locations import fresh_name
from ai.learners.config import Config
from ai.learners.registry import DEFAULT_LEARNER, LEARNERS, learners_for
from ai.training.launcher import launch, new_run
from ai.training.plan import Plan
from ai.training.run_folder import Run
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.options.fields import SEED, Option, show


@dataclass
class Draft:
    """Changes are kept as text, so that one may be half typed."""

    settings: Settings = field(default_factory=lambda: next(iter(GAMES.values()))())
    learner: type[Config] = LEARNERS[DEFAULT_LEARNER]
    changes: dict[str, str] = field(default_factory=dict)  # to the learner's options
    game_changes: dict[str, str] = field(default_factory=dict)  # those to the game's that do not yet make a game
    seed: str = "0"
    name: str = ""
    _as_typed: dict[str, str] = field(default_factory=dict)  # the last of those that did, not yet tidied
    _set_aside: dict[type[Config], dict[str, str]] = field(default_factory=dict)  # other learners' changes

    @classmethod
    def of(cls, plan: Plan) -> "Draft":
        config = plan.config
        defaults = config.defaults(plan.settings)
        changed = [name for name in config.options() if getattr(config, name) != getattr(defaults, name)]
        changes = {name: show(getattr(config, name)) for name in changed}
        return cls(plan.settings, type(config), changes, seed=str(plan.seed))

    def _readable_changes(self) -> dict[str, str]:
        readable = {}
        for name, text in self.changes.items():
            try:
                self.learner.options()[name].read(name, text)
            except UserError:
                continue
            readable[name] = text
        return readable

    def _config_with(self, changes: dict[str, str]) -> Config:
        """A change stands for the whole value, as the form shows it."""
        return self.learner.for_game(self.settings, changes).but(**changes)

    def config(self) -> Config:
        """Leaving out any change that cannot be read."""
        return self._config_with(self._readable_changes())

    def _suits(self, name: str, text: str) -> bool:
        try:
            self._config_with({name: text}).check(self.settings)
        except UserError:
            return False
        return True

    def choose_learner(self, learner: type[Config]) -> None:
        self._set_aside[self.learner] = self.changes
        self.learner = learner
        self.changes = self._set_aside.get(learner, {})
        self._drop_unknown_channels()

    def choose_settings(self, settings: Settings) -> None:
        """Keeps the name, the seed, and every change that still means something."""
        suited_before = [name for name, text in self.changes.items() if self._suits(name, text)]
        if settings.ladder != self.settings.ladder:  # whose rewards have another scale, and other defaults
            for changes in (self.changes, *self._set_aside.values()):
                changes.pop("reward", None)
        self.settings = settings
        self.game_changes = {}
        self._as_typed = {}
        if self.learner.learner not in learners_for(settings):
            self.choose_learner(LEARNERS[DEFAULT_LEARNER])
            return
        for name in suited_before:
            if name in self.changes and not self._suits(name, self.changes[name]):
                del self.changes[name]
        self._drop_unknown_channels()

    def _drop_unknown_channels(self) -> None:
        if not self.changes.get("hide"):
            return
        config = self.config()
        known = {plain(channel.name) for channel in self.settings.encoding(config.encoding).channels}
        self.changes["hide"] = show(tuple(name for name in config.hide if plain(name) in known))

    def options(self) -> dict[str, Option]:
        """Those that would have an effect."""
        unused = {*self.config().unused(self.settings), *self.settings.unused(self.settings)}
        if not self.method_choices() and self.learner.options()[self.learner.method].choices:
            unused.add(self.learner.method)
        options = self.settings.options() | {"seed": SEED} | self.learner.options()
        return {name: option for name, option in options.items() if name not in unused}

    def texts(self) -> dict[str, str]:
        """Every option, as the form shows it. A map goes by its name."""
        texts = {name: show(value) for name, value in (vars(self.settings) | vars(self.config())).items()}
        if texts.get("map"):
            texts["map"] = self.settings.map_name
        return texts | self._as_typed | self.game_changes | self.changes | {"seed": self.seed}

    def default_texts(self) -> dict[str, str]:
        values = vars(type(self.settings)()) | vars(self.config().defaults(self.settings)) | {"seed": SEED.default}
        values["rules_version"] = self.settings.newest_rules_version
        return {name: show(value) for name, value in values.items()}

    def change(self, name: str, text: str) -> None:
        if name == "seed":
            self.seed = text
        elif name in self.settings.options():
            self.game_changes[name] = text
            try:
                settings = self.settings.but(**self.game_changes)
            except UserError:
                return
            self.choose_settings(settings)
            self._as_typed = {name: text}
        else:
            self.changes[name] = text
            if name == "encoding":
                self._drop_unknown_channels()

    def setter(self, name: str) -> Callable[[str], None]:
        return functools.partial(self.change, name)

    def plan(self) -> Plan:
        settings = self.settings.but(**self.game_changes)
        unused = self.config().unused(settings)
        config = self._config_with({name: text for name, text in self.changes.items() if name not in unused})
        return Plan.of(settings, config, SEED.read("seed", self.seed))

    def method_choices(self) -> tuple[str, ...]:
        """The variants that its paper compares; none where there is nothing to choose."""
        if self.learner.method == "curriculum" and self.settings.board() is None:
            return ()
        return self.learner.options()[self.learner.method].choices

    def start(self, hand_over: Callable[[Run], bool] = lambda run: False) -> Run:
        run = new_run(self.plan(), self.name if self.name.strip() else None)
        launch(run, hand_over)
        return run

    def _varied(self, name: str, values: tuple[str, ...]) -> list["Draft"]:
        prefix = "" if name == self.learner.method else f"{name.replace('_', '-')}-"
        drafts = []
        for value in values:
            draft = replace(self, changes=dict(self.changes), name=prefix + value)
            draft.change(name, value)
            drafts.append(draft)
        return drafts

    def races(self) -> dict[str, list["Draft"]]:
        """Sets of variations on this draft that are worth running against each other."""
        plan = self.plan()
        method = self.learner.method
        methods = self.method_choices()
        options = self.options()
        races = {}
        if len(methods) > 3:
            races["Three exploration methods"] = self._varied(method, ("max-boltzmann", "error-driven", "greedy"))
            races["Every exploration method"] = self._varied(method, methods)
        elif methods:
            races[" against ".join(methods)] = self._varied(method, methods)
        if "mask" in options:
            races["With and without the action mask"] = self._varied("mask", ("on", "off"))
        if "encoding" in options:
            races["Each way of seeing the board"] = self._varied("encoding", tuple(self.settings.encodings))
        if "learning_rate" in options:
            rate = plan.config.stored()["learning_rate"]
            rates = tuple(show(rate * factor) for factor in (0.25, 1, 4))
            races["Three learning rates"] = self._varied("learning_rate", rates)
        races["Three seeds"] = self._varied("seed", tuple(str(plan.seed + offset) for offset in range(3)))
        return races


def start_race(drafts: list[Draft]) -> list[Run]:
    """Those beyond the free cores wait their turn."""
    plans = [draft.plan() for draft in drafts]
    runs = [new_run(plan, fresh_name(draft.name)) for plan, draft in zip(plans, drafts, strict=True)]
    for run in runs:
        launch(run)
    return runs
