"""How a player does on a map, beside how it does on the rules' own board."""

from collections.abc import Callable
from dataclasses import dataclass

from game.core.evaluation import evaluate
from game.core.intervals import interval
from game.core.players import Registry
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.options.formatting import between, figure

GAMES = 100  # on each board
RIVAL = "scripted"


@dataclass(frozen=True)
class Estimate:
    mean: str
    interval: str


@dataclass(frozen=True)
class Trial:
    """Each board has an estimate for each of `shown_measures`."""

    on_map: list[Estimate]
    on_own_board: list[Estimate]


def shown_measures(settings: Settings) -> tuple[str, ...]:
    return settings.measures[:2]


def own_board(settings: Settings) -> Settings:
    return settings.but(map="")


def about_player(registry: Registry, name: str, settings: Settings) -> str:
    return "a hand-written script" if name in settings.scripts else registry.about(name, settings)


def _estimates(registry: Registry, name: str, settings: Settings, on_games: Callable[[int], None]) -> list[Estimate]:
    """On the games that `fusefang eval` would play."""
    rivals = [registry.load(RIVAL, settings)]
    results = evaluate(settings, registry.load(name, settings), rivals, game_seeds("eval", 0, GAMES), on_games)
    measured = [results.measures[measure] for measure in shown_measures(settings)]
    return [Estimate(figure(float(values.mean())), between(interval(values))) for values in measured]


def try_player(registry: Registry, name: str, settings: Settings, on_share: Callable[[float], None]) -> Trial:
    return Trial(
        _estimates(registry, name, settings, lambda games: on_share(games / GAMES / 2)),
        _estimates(registry, name, own_board(settings), lambda games: on_share((1 + games / GAMES) / 2)),
    )
