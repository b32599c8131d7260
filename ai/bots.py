"""A trained network as a player, and the file that holds one."""

import dataclasses
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ai.learners.exploration import action_chances
from ai.tensors import all_arrays, reading_tensors, save_tensors
from game.catalog import read_settings
from game.engine import Encoding, Sight, View
from game.errors import UserError
from game.files import check_numbers
from game.kernel import Array
from game.players import Thought
from game.settings import Settings
from game.streams import draw
from game.table import Table

VERSION = 1
FILE_LIMIT = 200_000_000


def encoding_of(learner: str, settings: Settings) -> Encoding:
    return settings.engine.encodings["rich" if learner == "ppo" else "paper"](settings)


@dataclass(frozen=True)
class Card:
    """All that a bot is, apart from its weights."""

    learner: str
    settings: Settings  # what its run was set up for
    board: Settings  # what it was training on: smaller than `settings` under iee
    games: int
    steps: int
    discount: float
    # How it explored and was rewarded at the time
    epsilon: float | None = None  # None for a policy, which explores by drawing from itself
    temperature: float | None = None
    step_reward: float | None = None
    return_scale: float = 1.0  # points in one unit of a policy network's value
    # How it plays
    mask: bool = False
    search: bool = False
    draws: bool = False  # draws from its policy instead of taking the likeliest action
    late: float = 0.0  # the chance of not reacting in a turn
    slow: float = 0.0  # the chance of not acting in a turn when that looks safe
    blind: float = 0.0  # the chance of missing a threat
    commands: tuple[str, ...] = ()  # what made it

    def __post_init__(self) -> None:
        check_numbers((self.games, self.steps, self.discount, self.return_scale, self.late, self.slow, self.blind), 0)
        check_numbers(number for number in (self.epsilon, self.temperature, self.step_reward) if number is not None)

    @property
    def is_policy(self) -> bool:
        return self.learner == "ppo"

    @property
    def encoding(self) -> Encoding:
        return encoding_of(self.learner, self.settings)

    def refusal(self, settings: Settings) -> str | None:
        """Why it cannot play this game, if it cannot."""
        if settings.ladder != self.settings.ladder:
            return f"it was trained for {self.settings}"
        if not self.encoding.fits(settings):
            rows, columns = self.encoding.channels[0].shape
            return f"its network sees boards up to {columns}x{rows}"
        return None

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"settings": self.settings.stored(), "board": self.board.stored()}

    @classmethod
    def of(cls, header: dict[str, Any]) -> "Card":
        card = header["card"]
        games = {name: read_settings(card[name]) for name in ("settings", "board")}
        return cls(**card | games | {"commands": tuple(card["commands"])})


def perceptron(weights: dict[str, Array], activation: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """Dense layers in numpy, so that playing against these bots does not wait for torch to load."""
    layers = [
        (weights[f"{n}.weight"].T.astype(np.float32, order="C"), weights[f"{n}.bias"]) for n in range(len(weights) // 2)
    ]

    def run(values: Array) -> Array:
        for weight, bias in layers[:-1]:
            values = activation(values @ weight + bias)
        return np.asarray(values @ layers[-1][0] + layers[-1][1])

    return run


def _network(card: Card, weights: dict[str, Array]) -> Callable[[Array], Array]:
    if card.learner == "qlearning":
        return perceptron(weights, lambda sums: 0.5 + 0.5 * np.tanh(0.5 * sums))  # the sigmoid, without overflow
    if card.learner == "ppo":
        return perceptron(weights, lambda sums: np.maximum(sums, 0))
    if card.learner == "dqn":
        from ai.learners.convnet import frozen

        return frozen(weights, card.encoding.channels[0].shape)
    raise ValueError(f"unknown learner {card.learner!r}")


def softmax(scores: Array, allowed: Array) -> Array:
    scores = np.where(allowed, scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def sample(chances: Array, draws: Array) -> Array:
    """The column of each row that its uniform draw falls in."""
    totals = chances.cumsum(axis=1)
    return np.asarray((totals > draws[:, None] * totals[:, -1:]).argmax(axis=1))


class Bot:
    def __init__(self, card: Card, weights: dict[str, Array]) -> None:
        self.card, self.weights = card, weights
        self.encoding = card.encoding
        self._engine = card.settings.engine

    @functools.cached_property
    def network(self) -> Callable[[Array], Array]:
        return _network(self.card, self.weights)

    def but(self, **changes: Any) -> "Bot":
        return Bot(dataclasses.replace(self.card, **changes), self.weights)

    def judge(self, observation: Array) -> tuple[Array, Array]:
        outputs = self.network(observation)
        scores = outputs[:, : self.encoding.outputs]
        return scores, outputs[:, -1] * self.card.return_scale if self.card.is_policy else scores.max(axis=1)

    def _by_action(self, sight: Sight, by_output: Array, missing: float | bool) -> Array:
        table = np.full((len(by_output), len(self.card.settings.actions)), missing)
        table[np.arange(len(by_output))[:, None], sight.meaning] = by_output
        return table

    def _noticed(self, view: View) -> View:
        return self._engine.overlook(view, self.card.blind) if self.card.blind else view

    def _weigh(self, view: View) -> tuple[Sight, Array, Array, Array]:
        """What it sees, each output's value, the outputs that it may choose, and its worth."""
        view = self._noticed(view)
        sight = self.encoding.see(view)
        scores, worth = self.judge(sight.observation)
        allowed = sight.allowed if self.card.mask else np.ones_like(sight.allowed)
        if self.card.search:
            allowed = self._engine.search(view, sight, allowed)
        return sight, softmax(scores, allowed) if self.card.is_policy else scores, allowed, worth

    def think(self, view: View) -> Thought:
        sight, values, allowed, worth = self._weigh(view)
        return Thought(
            sight,
            self._by_action(sight, values, np.nan),
            self._by_action(sight, allowed, False),
            worth,
            as_chances=self.card.is_policy,
        )

    def act(self, view: View) -> Array:
        card, (sight, values, allowed, _) = self.card, self._weigh(view)
        chosen = sample(values, draw(*view[1:])) if card.draws else values.argmax(axis=1)
        actions: Array = sight.meaning[np.arange(len(chosen)), chosen]
        if card.late or card.slow:
            idle = self._engine.carry_on(view)
            looks_safe = (allowed & (sight.meaning == idle[:, None])).any(axis=1)
            actions = np.where(draw(*view[1:]) < card.late + card.slow * looks_safe, idle, actions)
        return actions

    def training_chances(self, view: View) -> Array:
        """How likely it was to take each of the game's actions here while it trained."""
        if self.card.epsilon is None:
            return np.nan_to_num(self.think(view).values)
        sight = self.encoding.see(view)
        outputs, temperature = self.network(sight.observation), self.card.temperature or math.inf
        return self._by_action(
            sight, action_chances(outputs, self.encoding.outputs, self.card.epsilon, temperature), 0.0
        )

    def save(self, path: Path) -> None:
        save_tensors(path, "bot", VERSION, self.weights, {"card": self.card.stored()})


def read_card(path: Path) -> Card:
    with reading_tensors(path, "bot", VERSION, FILE_LIMIT) as (_, header):
        return Card.of(header)


def load_bot(path: Path) -> Bot:
    """Tries the bot on one position, so that a bad file is refused now and not in mid-game."""
    with reading_tensors(path, "bot", VERSION, FILE_LIMIT) as (file, header):
        bot = Bot(Card.of(header), all_arrays(file))
        if not all(np.isfinite(weights).all() for weights in bot.weights.values()):
            raise UserError("Its weights are not all finite numbers.")
        table = Table.dealt(bot.card.board, [0])
        bot.think(table.view(table.everyone, 0))
        return bot
