"""The thesis's exploration methods (its section 4), and the one that it proposes.

Each gives ε and T for a generation. `ai.agents.sampling.explore` then draws from softmax(Q ÷ T) with chance ε, and
otherwise takes the greedy action.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

UNIFORM = math.inf  # as a temperature


class Constants(Protocol):
    """The part of the learner's settings that the methods read."""

    @property
    def epsilon(self) -> float: ...
    @property
    def min_epsilon(self) -> float: ...
    @property
    def td_epsilon(self) -> float: ...
    @property
    def temperature(self) -> float: ...
    @property
    def final_temperature(self) -> float: ...
    @property
    def printed_ratio(self) -> bool: ...


class Generation(NamedTuple):
    number: int  # from 0
    total: int
    errors: Sequence[float]  # the mean sum of |δ| over a game, in each of the last two generations


class Exploration(NamedTuple):
    epsilon: float
    temperature: float = UNIFORM


def random_walk(constants: Constants, generation: Generation) -> Exploration:
    return Exploration(1.0)


def greedy(constants: Constants, generation: Generation) -> Exploration:
    return Exploration(0.0)


def epsilon_greedy(constants: Constants, generation: Generation) -> Exploration:
    return Exploration(constants.epsilon)


def diminishing(constants: Constants, generation: Generation) -> Exploration:
    epsilon = constants.epsilon * (1 - generation.number / generation.total)
    return Exploration(max(constants.min_epsilon, epsilon))


def error_driven(constants: Constants, generation: Generation) -> Exploration:
    """Equation 4.1. As printed it keeps ε near 1; the author's program takes one minus the ratio."""
    if len(generation.errors) < 2:
        return Exploration(constants.epsilon)
    ratio = min(generation.errors) / max(*generation.errors, 1e-30)
    epsilon = ratio if constants.printed_ratio else 1 - ratio
    return Exploration(max(constants.min_epsilon, epsilon))


def td_error(constants: Constants, generation: Generation) -> Exploration:
    """Algorithm 4.7. The network also learns each action's |δ|, and the greedy action adds its root to Q."""
    return Exploration(constants.td_epsilon)


def max_boltzmann(constants: Constants, generation: Generation) -> Exploration:
    cooling = (constants.final_temperature - constants.temperature) * generation.number / max(generation.total - 1, 1)
    return Exploration(constants.epsilon, constants.temperature + cooling)


def error_boltzmann(constants: Constants, generation: Generation) -> Exploration:
    """The thesis's proposed next step."""
    return Exploration(error_driven(constants, generation).epsilon, max_boltzmann(constants, generation).temperature)


class Method(NamedTuple):
    schedule: Callable[[Constants, Generation], Exploration]
    settings: tuple[str, ...] = ()  # the constants that it reads
    learns_errors: bool = False


_ERROR_SETTINGS = ("epsilon", "min_epsilon", "printed_ratio")
_TEMPERATURES = ("temperature", "final_temperature")
EXPLORATIONS = {
    "random-walk": Method(random_walk),
    "greedy": Method(greedy),
    "epsilon-greedy": Method(epsilon_greedy, ("epsilon",)),
    "diminishing": Method(diminishing, ("epsilon", "min_epsilon")),
    "error-driven": Method(error_driven, _ERROR_SETTINGS),
    "td-error": Method(td_error, ("td_epsilon",), learns_errors=True),
    "max-boltzmann": Method(max_boltzmann, ("epsilon", *_TEMPERATURES)),
    "error-boltzmann": Method(error_boltzmann, (*_ERROR_SETTINGS, *_TEMPERATURES)),
}
