"""Turns `--vary` into arms: one for each combination of the values."""

import itertools
import math
import shlex
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from ai.agents.registry import player_edition
from ai.experiments.sweeps.design import Arm
from ai.learners.registry import DEFAULT_LEARNER, LEARNERS
from ai.learners.user_code import allow_code
from ai.training.plan import Plan
from ai.training.players import names_to_copy
from game.core.settings import Settings
from game.options.errors import UserError, pick, plain
from game.options.fields import Option, show
from game.options.flags import flag_of, refuse_unused

MOST_ARMS = 64
MOST_RUNS = 5000
LEARNER = Option(DEFAULT_LEARNER, "The learning algorithm.", choices=tuple(LEARNERS))
Values = dict[str, Any]  # by option


def _words(text: str) -> list[str]:
    """A list in one argument: spaces part its items, and quotes keep one together. A backslash is Windows' own."""
    if plain(text) == "none":
        return []
    try:
        return [word.rstrip(",") for word in shlex.split(text.replace("\\", "\\\\"))]
    except ValueError as error:
        raise UserError(f"The value '{text}' has a quote that is not closed.") from error


def _shown(value: object) -> str:
    return (" ".join(value) if type(value) is tuple else show(value)) or "none"


def read_varied(game: type[Settings], lists: Sequence[Sequence[str]]) -> dict[str, list[Any]]:
    """Each list is a flag's name, and then its values. Each learner checks its own when the arms are made."""
    options = {"learner": LEARNER} | game.options()
    for learner in LEARNERS.values():
        options = learner.options() | options
    varied: dict[str, list[Any]] = {}
    for flag, *texts in lists:
        if plain(flag) in ("seed", "seeds"):
            raise UserError("Every arm is trained on several seeds already. Say how many with --seeds.")
        name = pick(flag.lstrip("-"), options, f"{game.title} or learner's flag")
        if name in varied:
            raise UserError(f"{flag_of(name)} is varied twice. Give all its values after one --vary.")
        if len(texts) < 2:
            raise UserError(f"--vary {flag} needs two values or more. For one, give {flag_of(name)} itself.")
        is_list = type(options[name].default) is tuple
        varied[name] = [_words(text) if is_list else text for text in texts]
    count = math.prod(map(len, varied.values()))
    if count > MOST_ARMS:
        raise UserError(f"That makes {count:,} arms, and the limit is {MOST_ARMS}. Vary fewer values at a time.")
    return varied


def _plan_for(game: type[Settings], values: Values) -> tuple[Plan, dict[str, str]]:
    """Also gives the values that would do nothing in it, each with the reason. They are left out."""
    learner = LEARNERS[LEARNER.read("learner", values.get("learner", DEFAULT_LEARNER))]
    settings = game.of({name: value for name, value in values.items() if name in game.options()})
    typed = {name: value for name, value in values.items() if name in learner.options()}
    strays = values.keys() - typed.keys() - game.options().keys() - {"learner"}
    reasons = dict.fromkeys(strays, f"it is not a setting of {learner.learner}")
    reasons |= settings.unused(None)
    reasons |= learner.for_game(settings, typed).unused(settings)
    used = {name: value for name, value in typed.items() if name not in reasons}
    return Plan.of(settings, learner.for_game(settings, used)), reasons


def _label(plan: Plan, values: Values) -> str:
    """Such as `learning-rate 0.001, mask on`."""
    options = {"learner": LEARNER} | plan.settings.options() | plan.config.options()
    words = []
    for name, typed in values.items():
        option = options[name]
        shown = PurePath(typed).name if option.document else _shown(option.read(name, typed))
        words.append(f"{flag_of(name)[2:]} {shown}")
    return ", ".join(words)


def _editions(plan: Plan) -> dict[str, str]:
    """So that runs against a player, or on data, that has since changed are not taken for this sweep's."""
    players = {name: player_edition(name, plan.settings) for name in names_to_copy(plan)}
    return players | plan.config.data_editions(plan.settings)


def make_arms(game: type[Settings], fixed: Values, varied: Mapping[str, Sequence[Any]]) -> dict[str, Arm]:
    """By label. Combinations that differ only in a flag which does nothing for them are one arm."""
    if both := sorted(fixed.keys() & varied.keys()):
        raise UserError(f"{flag_of(both[0])} is both given and varied. Put all of it in the values after --vary.")
    plans: dict[str, Plan] = {}
    idle: dict[str, str] | None = None  # in every arm so far
    for combination in itertools.product(*varied.values()):
        values = dict(zip(varied, combination, strict=True))
        plan, reasons = _plan_for(game, fixed | values)
        idle = reasons if idle is None else {name: reason for name, reason in idle.items() if name in reasons}
        label = _label(plan, {name: value for name, value in values.items() if name not in reasons})
        if plans.setdefault(label, plan) != plan:
            raise UserError(f"Two different arms would both be called '{label}'. Rename one of their files.")
    refuse_unused([*fixed, *varied], idle or {})
    _check_comparable(plans)
    for plan in plans.values():
        allow_code(plan.config)
    return {label: Arm.of(plan.settings, plan.config, _editions(plan)) for label, plan in plans.items()}


def _check_comparable(plans: Mapping[str, Plan]) -> None:
    if len(plans) < 2:
        raise UserError(f"Those values all mean '{next(iter(plans))}', so there is nothing to compare.")
    for (first, one), (second, other) in itertools.combinations(plans.items(), 2):
        if one == other:
            raise UserError(f"'{first}' and '{second}' would train exactly alike. Leave one out.")
        if not set(one.settings.measures[:2]) & set(other.settings.measures[:2]):
            raise UserError(f"'{first}' and '{second}' are not measured alike, so they cannot be compared.")
