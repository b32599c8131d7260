"""What people scored, as means with intervals, beside bots on the same seeds."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.core.evaluation import evaluate
from game.core.intervals import interval, student_interval
from game.core.players import Registry
from game.core.settings import Settings
from game.options.errors import pick, plain
from game.scores.protocol import EXPERIENCE_LEVELS, PACES
from game.scores.store import Scores, people_in, set_seeds
from game.session.conditions import Conditions


@dataclass(frozen=True)
class Standing:
    """One person's, group's or bot's result under one set of terms."""

    name: str
    kind: str  # person, group or bot
    games: int
    mean: float
    interval: tuple[float, float] | None
    measures: dict[str, float]  # the means that can be drawn as lines on a run's curves
    level: str = ""
    attempt: int = 1
    unfinished: int = 0
    people: int = 1

    @property
    def note(self) -> str:
        notes = [self.level] if self.kind == "person" and self.level else []
        notes += [f"{self.people} {'person' if self.people == 1 else 'people'}"] if self.kind == "group" else []
        notes += [f"attempt {self.attempt}"] if self.attempt > 1 else []
        return ", ".join(notes + ([f"{self.unfinished} unfinished"] if self.unfinished else []))


_SUMS = """count(score) AS games, count(*) AS begun, avg(score) AS mean, avg(score * score) AS square,
    avg(won) AS won, avg(fill) AS fill"""


def _person(row: sqlite3.Row, name: str, settings: Settings) -> Standing:
    means = {settings.score: row["mean"], "win_rate": row["won"], "fill": row["fill"]}
    return Standing(
        name=name,
        kind="person",
        games=row["games"],
        mean=row["mean"],
        interval=student_interval(row["games"], row["mean"], row["square"] - row["mean"] ** 2),
        measures={measure: mean for measure, mean in means.items() if measure in settings.measures},
        level=row["level"],
        attempt=row["attempt"],
        unfinished=row["begun"] - row["games"],
    )


def _people(scores: Scores, conditions: Conditions, query: str) -> list[Standing]:
    with scores.reading() as db:
        people, rows = people_in(db), db.execute(query, (conditions.key(),))
        standings = [_person(row, people[row["person"]].label, conditions.settings) for row in rows if row["games"]]
    return sorted(standings, key=lambda standing: -standing.mean)


def recorded(scores: Scores, conditions: Conditions) -> list[Standing]:
    """A row for each set."""
    sets = "sets JOIN games ON set_id = sets.id WHERE sets.terms = ? GROUP BY sets.id"
    return _people(scores, conditions, f"SELECT sets.person, level, attempt, {_SUMS} FROM {sets}")


def groups(people: Sequence[Standing]) -> list[Standing]:
    """Each person's first attempt counts once, however many games it had. The interval is over people."""
    standings = []
    for level in EXPERIENCE_LEVELS:
        if members := [person for person in people if person.level == level and person.attempt == 1]:
            means = np.array([person.mean for person in members])
            measures = {
                name: float(np.mean([person.measures[name] for person in members])) for name in members[0].measures
            }
            games = sum(person.games for person in members)
            standings.append(
                Standing(
                    level, "group", games, float(means.mean()), interval(means), measures, level, people=len(members)
                )
            )
    return standings


def bot_standing(registry: Registry, name: str, conditions: Conditions, games: int) -> Standing:
    settings = conditions.settings
    rivals = [registry.load(rival, settings) for rival in conditions.rivals]
    results = evaluate(settings, registry.load(name, settings), rivals, np.array(set_seeds(games)))
    return Standing(
        name, "bot", games, results.means()[settings.score], interval(results.measures[settings.score]), results.means()
    )


def seeds_played(people: Sequence[Standing]) -> int:
    return max(person.games + person.unfinished for person in people)


def lines(scores: Scores, settings: Settings) -> list[tuple[str, Standing]]:
    """The people to draw on the curves of a run that is tested under these settings, each with a label."""
    found = []
    own = f"""SELECT person, '' AS level, 1 AS attempt, {_SUMS}
        FROM games WHERE kind = 'line' AND terms = ? GROUP BY person"""
    for pace in PACES:
        conditions = Conditions.measured(settings, pace)
        for standing in groups(recorded(scores, conditions)) + _people(scores, conditions, own):
            found.append((standing.name if pace == "normal" else f"{standing.name} ({pace})", standing))
    return found


def bots_to_compare(registry: Registry, settings: Settings, extra: Sequence[str] = ()) -> list[str]:
    """`extra` players that cannot play these settings are left out."""
    able = {plain(name): name for name in registry.names(settings)} if extra else {}
    return list(
        dict.fromkeys(
            [*registry.shipped(settings), "scripted", *(able[plain(name)] for name in extra if plain(name) in able)]
        )
    )


def all_results(scores: Scores, registry: Registry, game: str | None, extra: Sequence[str]) -> list[dict[str, Any]]:
    """A table for each set of terms that anyone has recorded under."""
    played = [conditions for conditions in scores.conditions_played("set") if game in (None, conditions.settings.game)]
    for name in extra if played else ():
        pick(
            name,
            (known for conditions in played for known in registry.names(conditions.settings)),
            "player for these games called",
        )
    tables = []
    for conditions in played:
        if people := recorded(scores, conditions):
            bots = [
                bot_standing(registry, name, conditions, seeds_played(people))
                for name in bots_to_compare(registry, conditions.settings, extra)
            ]
            rows = [
                {
                    "name": row.name,
                    "kind": row.kind,
                    "note": row.note,
                    "games": row.games,
                    "mean": row.mean,
                    "mean_ci": row.interval,
                }
                for row in (*groups(people), *people, *bots)
            ]
            tables.append({"terms": str(conditions), "measure": conditions.settings.score, "rows": rows})
    return tables
