"""The saved games that a run learns from, and whether there are enough."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from game.core.settings import Settings
from game.options.errors import UserError
from game.options.formatting import counted, listed
from game.scores.store import SavedGame, Scores
from game.scores.trajectories import own_games, turns_played
from game.session.conditions import describe_settings
from game.session.replay import Replay

FEWEST_GAMES = 3
FEWEST_MOVES = 500
MOST_MOVES = 50_000  # each takes about 3.5 kB of memory


class Demonstration(NamedTuple):
    replay: Replay
    player: int
    moves: int


def same_rules(settings: Settings, other: Settings) -> bool:
    """On any board, at any speed and against anyone."""
    return (settings.ladder, settings.rules_version) == (other.ladder, other.rules_version)


def demonstrations(scores: Scores, games: Sequence[SavedGame], settings: Settings) -> list[Demonstration]:
    """Those of the games that were played under these rules: the newest, up to about `MOST_MOVES`."""
    found = []
    total = 0
    for game in reversed(games):
        if total >= MOST_MOVES:
            break
        if same_rules(settings, game.conditions.settings):
            replay = scores.replay(game.id)
            if moves := turns_played(replay, game.player):
                found.append(Demonstration(replay, game.player, moves))
                total += moves
    return found[::-1]


def games_to_go(found: Sequence[Demonstration]) -> int:
    """How many more are needed, if they last as long as these did."""
    if not found:
        return FEWEST_GAMES
    moves = sum(game.moves for game in found)
    return max(FEWEST_GAMES - len(found), math.ceil((FEWEST_MOVES - moves) * len(found) / moves), 0)


def shortage(found: Sequence[Demonstration]) -> str:
    """What to do if there are too few. Empty if there are enough."""
    more = games_to_go(found)
    if not more:
        return ""
    how_many = f"{'about' if found else 'at least'} {counted(more, 'more game')}"
    return f"Play {how_many}: a bot needs {FEWEST_GAMES} games and {FEWEST_MOVES} moves to learn from."


def summary(found: Sequence[Demonstration]) -> str:
    return f"{counted(len(found), 'game')} with {counted(sum(game.moves for game in found), 'move')}"


def enough_demonstrations(settings: Settings, people: Sequence[str]) -> list[Demonstration]:
    scores = Scores()
    games = own_games(scores, people)
    found = demonstrations(scores, games, settings)
    if advice := shortage(found):
        others = [game.conditions.settings for game in games if not same_rules(settings, game.conditions.settings)]
        if others:
            advice += f" Games under other rules, such as {describe_settings(others[-1])}, do not count."
        who = listed(people) if people else "People here"
        raise UserError(f"{who} played {summary(found)} under the rules of {describe_settings(settings)}. {advice}")
    return found
