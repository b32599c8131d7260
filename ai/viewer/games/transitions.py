"""A bot's game on show, played greedily or as in training."""

from dataclasses import dataclass

import numpy as np

from ai.agents.bot import Bot
from ai.agents.sampling import sample
from game.core.kernel import Array
from game.core.players import Player, Script
from game.core.rng import draw
from game.core.view import PLAYING
from game.session.match import Match
from game.session.replay import Length, Setup


@dataclass(frozen=True)
class Transition:
    """What the learner would have made of the last turn."""

    action: int
    explored: bool  # it was not the highest-valued action
    reward: float
    td_error: float


def new_match(bot: Bot, seed: int) -> Match:
    board = bot.spec.board
    match = Match(Setup(board, seed, ("the bot", *["scripted"] * (board.per_board - 1)), Length(measured=True)))
    match.batch.set_reward(bot.spec.reward)
    return match


def next_actions(match: Match, bot: Bot, exploring: bool) -> Array:
    view = match.view(0)
    orders = {}
    if exploring:
        orders[0] = int(sample(bot.training_probabilities(view), draw(*view[1:]))[0])
    players: list[Player] = [bot, *[Script(match.settings, "scripted")] * (match.settings.per_board - 1)]
    return match.choices(players, orders)


def transition(bot: Bot, values: Array, value: float, action: int, match: Match) -> Transition:
    """`values` and `value` are from before the turn that `match` has just played."""
    reward = float(match.batch.rewards[0, 0])
    future = 0.0
    if match.batch.endings[0, 0] in (PLAYING, match.batch.engine.truncation):
        future = bot.inspect(match.view(0)).value[0]
    expected = value if bot.spec.is_policy else values[action]
    td_error = float(reward + bot.spec.discount * future - expected)
    return Transition(action, bool(action != np.nanargmax(values)), reward, td_error)
