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
from game.scores.protocol import EXPERIENCE_LEVELS
from game.scores.store import RecordedSet, Scores, people_in, placeholders, set_seeds
from game.session.conditions import Conditions
from game.session.pace import PACES


@dataclass(frozen=True)
class Standing:
    """One person's, group's or bot's result under one set of conditions."""

    name: str
    kind: str  # person, group or bot
    games: int
    mean: float
    interval: tuple[float, float] | None
    measures: dict[str, float]  # the means that can be drawn as lines on a run's curves
    level: str = ""
    attempt: int = 1
    unfinished: int = 0  # games that were cut off
    unplayed: int = 0  # games of the set that are still to begin
    people: int = 1
    about: str = ""  # a bot's style and aids

    @property
    def is_whole(self) -> bool:
        return not self.unfinished and not self.unplayed

    @property
    def note(self) -> str:
        notes = [self.about] if self.about else []
        if self.kind == "person" and self.level:
            notes.append(self.level)
        if self.kind == "group":
            notes.append("1 person" if self.people == 1 else f"{self.people} people")
        if self.attempt > 1:
            notes.append(f"attempt {self.attempt}")
        if self.unfinished:
            notes.append(f"{self.unfinished} unfinished")
        if self.unplayed:
            notes.append(f"{self.unplayed} to play")
        return ", ".join(notes)


_SUMS = """count(score) AS games, count(*) AS begun, avg(score) AS mean, avg(score * score) AS square,
    avg(won) AS won, avg(fill) AS fill"""
_SETS = f"SELECT sets.person, level, attempt, size, {_SUMS} FROM sets JOIN games ON set_id = sets.id"
_BY_SET = f"{_SETS} WHERE sets.terms IN ({{keys}}) GROUP BY sets.id"
_BY_PERSON = f"""SELECT person, '' AS level, 1 AS attempt, count(*) AS size, {_SUMS}
    FROM games WHERE kind = 'line' AND terms IN ({{keys}}) GROUP BY person"""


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
        unplayed=row["size"] - row["begun"],
    )


def _people(scores: Scores, conditions: Conditions, kind: str, query: str) -> list[Standing]:
    keys = scores.keys_meaning(conditions, kind)
    if not keys:
        return []
    with scores.reading() as db:
        people = people_in(db)
        rows = db.execute(query.format(keys=placeholders(keys)), keys)
        standings = [_person(row, people[row["person"]].label, conditions.settings) for row in rows if row["games"]]
    return sorted(standings, key=lambda standing: -standing.mean)


def recorded(scores: Scores, conditions: Conditions) -> list[Standing]:
    """A row for each set."""
    return _people(scores, conditions, "set", _BY_SET)


def set_standing(scores: Scores, of_set: RecordedSet) -> Standing:
    with scores.reading() as db:
        row = db.execute(f"{_SETS} WHERE sets.id = ?", (of_set.id,)).fetchone()
    return _person(row, of_set.person.label, of_set.conditions.settings)


def _group(level: str, members: Sequence[Standing]) -> Standing:
    means = np.array([person.mean for person in members])
    return Standing(
        name=level,
        kind="group",
        games=sum(person.games for person in members),
        mean=float(means.mean()),
        interval=interval(means),
        measures={name: float(np.mean([person.measures[name] for person in members])) for name in members[0].measures},
        level=level,
        people=len(members),
    )


def groups(people: Sequence[Standing]) -> list[Standing]:
    """Each person's first attempt counts once if it is whole, whatever its size. The interval is over people."""
    counted = [person for person in people if person.attempt == 1 and person.is_whole]
    by_level = {level: [person for person in counted if person.level == level] for level in EXPERIENCE_LEVELS}
    return [_group(level, members) for level, members in by_level.items() if members]


def bot_standing(registry: Registry, name: str, conditions: Conditions, games: int) -> Standing:
    settings = conditions.settings
    rivals = [registry.load(rival, settings) for rival in conditions.rivals]
    results = evaluate(settings, registry.load(name, settings), rivals, np.array(set_seeds(games)))
    means = results.means()
    bounds = interval(results.measures[settings.score])
    return Standing(name, "bot", games, means[settings.score], bounds, means, about=registry.about(name, settings))


def place_among(person: Standing, bots: Sequence[Standing]) -> str:
    """In words, by the means alone."""
    above = sorted((bot for bot in bots if bot.mean > person.mean), key=lambda bot: bot.mean)
    below = sorted((bot for bot in bots if bot.mean < person.mean), key=lambda bot: -bot.mean)
    parts = []
    if below:
        parts.append(f"ahead of {below[0].name}")
    if above:
        parts.append(f"behind {above[0].name}")
    return f"Place {len(above) + 1} of {len(bots) + 1}: {', '.join(parts) or 'level with every bot'}"


def seeds_played(people: Sequence[Standing]) -> int:
    return max(person.games + person.unfinished for person in people)


def lines(scores: Scores, settings: Settings) -> list[tuple[str, Standing]]:
    """The people to draw on the curves of a run that is tested under these settings, each with a label."""
    found = []
    for pace in PACES:
        conditions = Conditions.measured(settings, pace)
        for standing in groups(recorded(scores, conditions)) + _people(scores, conditions, "line", _BY_PERSON):
            found.append((standing.name if pace == "normal" else f"{standing.name} ({pace})", standing))
    return found


def bots_to_compare(registry: Registry, settings: Settings, extra: Sequence[str] = ()) -> list[str]:
    """`extra` players that cannot play these settings are left out."""
    names = [*registry.shipped(settings), "scripted"]
    if extra:
        able = {plain(name): name for name in registry.names(settings)}
        names += [able[plain(name)] for name in extra if plain(name) in able]
    return list(dict.fromkeys(names))


def _reported(row: Standing) -> dict[str, Any]:
    return {
        "name": row.name,
        "kind": row.kind,
        "note": row.note,
        "games": row.games,
        "mean": row.mean,
        "mean_ci": row.interval,
    }


def all_results(scores: Scores, registry: Registry, game: str | None, extra: Sequence[str]) -> list[dict[str, Any]]:
    """A table for each set of conditions that anyone has recorded under."""
    played = [conditions for conditions in scores.conditions_played("set") if game in (None, conditions.settings.game)]
    if played and extra:
        known = [name for conditions in played for name in registry.names(conditions.settings)]
        for name in extra:
            pick(name, known, "player for these games called")
    tables = []
    for conditions in played:
        if people := recorded(scores, conditions):
            names = bots_to_compare(registry, conditions.settings, extra)
            bots = [bot_standing(registry, name, conditions, seeds_played(people)) for name in names]
            rows = [_reported(row) for row in (*groups(people), *people, *bots)]
            tables.append({"terms": str(conditions), "measure": conditions.settings.score, "rows": rows})
    return tables
