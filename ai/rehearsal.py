"""A bot's game on show, played greedily or as in training."""

import importlib
from dataclasses import dataclass

import numpy as np

from ai.bots import Bot, encoding_of, sample
from ai.learners.exploration import action_chances
from game.engine import PLAYING
from game.kernel import Array
from game.match import Match
from game.players import Player, Script
from game.replay import Length, Setup
from game.settings import Settings
from game.sitting import warm_up
from game.streams import draw
from game.table import Table


@dataclass(frozen=True)
class Lesson:
    """What the learner would have made of the last turn."""

    action: int
    explored: bool  # it was not the highest-valued action
    reward: float
    td_error: float


def get_ready(learner: str, settings: Settings) -> None:
    """Compiles and imports all that this learner's bots will need, which may take seconds, before there is one."""
    warm_up(settings, [Script(settings, "scripted")])
    view = Table.dealt(settings, [0]).view(np.arange(1), 0)
    encoding_of(learner, settings).see(view)
    action_chances(draw(*view[1:])[None].astype(np.float32), 1, 0.0, 1.0)
    if learner == "dqn":
        importlib.import_module("ai.learners.convnet")


def new_match(bot: Bot, seed: int) -> Match:
    board = bot.card.board
    match = Match(Setup(board, seed, ("the bot", *["scripted"] * (board.per_board - 1)), Length(measured=True)))
    match.table.reward_steps(bot.card.step_reward)
    return match


def next_actions(match: Match, bot: Bot, exploring: bool) -> Array:
    view = match.view(0)
    orders = {0: int(sample(bot.training_chances(view), draw(*view[1:]))[0])} if exploring else {}
    players: list[Player] = [bot, *[Script(match.settings, "scripted")] * (match.settings.per_board - 1)]
    return match.choices(players, orders)


def lesson(bot: Bot, values: Array, worth: float, action: int, match: Match) -> Lesson:
    """`values` and `worth` are from before the turn that `match` has just played."""
    reward, ending = float(match.table.rewards[0, 0]), match.table.endings[0, 0]
    future = bot.think(match.view(0)).worth[0] if ending in (PLAYING, match.table.engine.truncation) else 0
    expected = worth if bot.card.is_policy else values[action]
    return Lesson(
        action, bool(action != np.nanargmax(values)), reward, float(reward + bot.card.discount * future - expected)
    )
