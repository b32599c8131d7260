"""For each set of conditions, everyone who recorded under it and the bots that they are compared with."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from game.core.players import Registry
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.scores.baselines import Standing, bot_standing, groups, lead_over, recorded, seeds_played
from game.scores.store import Scores
from game.session.conditions import Conditions

MeasureBot = Callable[[str, Conditions, int], Standing]


@dataclass(frozen=True)
class Table:
    conditions: Conditions
    groups: list[Standing]
    people: list[Standing]
    bots: list[Standing]
    left_out: dict[str, str]  # why, for each player that was asked for and cannot play this

    def _reported(self, row: Standing) -> dict[str, Any]:
        reported: dict[str, Any] = {
            "name": row.name,
            "kind": row.kind,
            "note": row.note,
            "games": row.games,
            "mean": row.mean,
            "mean_ci": row.interval,
        }
        if row.kind == "person":
            reported["practice_games"] = row.practice_games
        if row.kind != "bot":
            leads = {bot.name: lead_over(bot, row) for bot in self.bots}
            reported["leads"] = {name: {"mean": lead.mean, "mean_ci": lead.interval} for name, lead in leads.items()}
        return reported

    def report(self) -> dict[str, Any]:
        return {
            "terms": str(self.conditions),
            "measure": self.conditions.settings.score,
            "rows": [self._reported(row) for row in (*self.groups, *self.people, *self.bots)],
            "left_out": self.left_out,
        }


def usual_bots(registry: Registry, settings: Settings) -> list[str]:
    return [*registry.shipped(settings), "scripted"]


def _table(
    registry: Registry, measure: MeasureBot, conditions: Conditions, people: list[Standing], extra: Sequence[str]
) -> Table:
    games = seeds_played(people)
    at_any_pace = replace(conditions, pace="normal")  # it makes no difference to a bot
    usual = usual_bots(registry, conditions.settings)
    bots = [measure(name, at_any_pace, games) for name in usual]
    known = {plain(name): name for name in registry.names(conditions.settings)} if extra else {}
    left_out = {}
    for typed in extra:
        name = known.get(plain(typed), typed)
        if name in (bot.name for bot in bots):
            continue
        try:
            bots.append(measure(name, at_any_pace, games))
        except UserError as error:
            left_out[typed] = str(error)
    return Table(conditions, groups(people), people, bots, left_out)


def tables(scores: Scores, registry: Registry, game: str | None = None, extra: Sequence[str] = ()) -> list[Table]:
    """An `extra` player, by name or path, is in each table whose game it can play. One that is in none is refused."""
    measure = functools.cache(functools.partial(bot_standing, registry))
    found = []
    for conditions in scores.conditions_played("set"):
        if game in (None, conditions.settings.game) and (people := recorded(scores, conditions)):
            found.append(_table(registry, measure, conditions, people, extra))
    for name in extra:
        if found and all(name in table.left_out for table in found):
            raise UserError(found[0].left_out[name])
    return found
