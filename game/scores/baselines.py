"""What people scored, as means with intervals, beside bots on the same seeds."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from game.core.evaluation import evaluate
from game.core.intervals import interval, student_interval
from game.core.players import ExternalPlayer, Registry
from game.core.settings import Settings
from game.options.formatting import counted, figure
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
    set_id: str = ""  # a person's
    practice_games: int | None = None  # None if they were not counted
    by_seed: dict[int, float] = field(default_factory=dict)  # the scores, by the seed's place in a set
    members: tuple["Standing", ...] = ()  # of a group

    @property
    def is_whole(self) -> bool:
        return not self.unfinished and not self.unplayed

    @property
    def note(self) -> str:
        notes = [self.about] if self.about else []
        if self.kind == "person" and self.level:
            notes.append(self.level)
        if self.kind == "group":
            notes.append(counted(self.people, "person", "people"))
        if self.attempt > 1:
            notes.append(f"attempt {self.attempt}")
        if self.practice_games:
            notes.append("practised")
        if self.unfinished:
            notes.append(f"{self.unfinished} unfinished")
        if self.unplayed:
            notes.append(f"{self.unplayed} to play")
        return ", ".join(notes)


_SUMS = """count(score) AS games, count(*) AS begun, avg(score) AS mean, avg(score * score) AS square,
    avg(won) AS won, avg(fill) AS fill"""
_SETS = f"""SELECT sets.id, sets.person, level, attempt, size, practice_games, {_SUMS},
    json_group_array(json_array(number, score)) FILTER (WHERE score IS NOT NULL) AS by_seed
    FROM sets JOIN games ON set_id = sets.id"""
_BY_SET = f"{_SETS} WHERE sets.terms IN ({{keys}}) GROUP BY sets.id"
_BY_PERSON = f"""SELECT '' AS id, person, '' AS level, 1 AS attempt, count(*) AS size, NULL AS practice_games,
    {_SUMS}, '[]' AS by_seed
    FROM games WHERE kind = 'line' AND terms IN ({{keys}}) GROUP BY person"""


def _person(row: sqlite3.Row, name: str, settings: Settings) -> Standing:
    """For use within `Scores.reading`, which names the file if the row is damaged."""
    by_seed = dict(json.loads(row["by_seed"]))
    if None in by_seed or min(by_seed, default=0) < 0 or max(by_seed, default=0) >= row["size"]:
        raise sqlite3.DataError("a game has no place in its set")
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
        set_id=row["id"],
        practice_games=row["practice_games"],
        by_seed=by_seed,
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
        members=tuple(members),
    )


def groups(people: Sequence[Standing]) -> list[Standing]:
    """Each person's first attempt counts once if it is whole, whatever its size. The interval is over people."""
    first_attempts = [person for person in people if person.attempt == 1 and person.is_whole]
    by_level = {level: [person for person in first_attempts if person.level == level] for level in EXPERIENCE_LEVELS}
    return [_group(level, members) for level, members in by_level.items() if members]


def bot_standing(registry: Registry, name: str, conditions: Conditions, games: int) -> Standing:
    settings = conditions.settings
    rivals = [registry.load(rival, settings) for rival in conditions.rivals]
    player = registry.load(name, settings)
    try:
        results = evaluate(settings, player, rivals, np.array(set_seeds(games)))
    finally:
        if isinstance(player, ExternalPlayer):
            player.close()
    about = "a user's code" if isinstance(player, ExternalPlayer) else registry.about(name, settings)
    if results.missed_turns:
        about += f", {counted(results.missed_turns, 'missed turn')}"
    means = results.means()
    by_seed = results.measures[settings.score]
    return Standing(
        name=name,
        kind="bot",
        games=games,
        mean=means[settings.score],
        interval=interval(by_seed),
        measures=means,
        about=about,
        by_seed=dict(enumerate(by_seed.tolist())),
    )


class Lead(NamedTuple):
    """A person's or group's score less a bot's, paired by seed."""

    mean: float
    interval: tuple[float, float] | None

    def __str__(self) -> str:
        half_width = self.interval[1] - self.mean if self.interval else 0
        size = max(abs(self.mean), half_width, 2)
        text = ("+" if self.mean > 0 else "") + figure(self.mean, size)
        return f"{text} ± {figure(half_width, size)}" if self.interval else text

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


def lead_over(bot: Standing, standing: Standing) -> Lead:
    """A person's interval is over seeds, and a group's is over its people."""
    if standing.members:
        differences = np.array([lead_over(bot, person).mean for person in standing.members])
    else:
        differences = np.array([score - bot.by_seed[place] for place, score in standing.by_seed.items()], float)
    return Lead(float(differences.mean()), interval(differences))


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
    return 1 + max(max(person.by_seed) for person in people)


def lines(scores: Scores, settings: Settings) -> list[tuple[str, Standing]]:
    """The people to draw on the curves of a run that is tested under these settings, each with a label."""
    found = []
    for pace in PACES:
        conditions = Conditions.measured(settings, pace)
        for standing in groups(recorded(scores, conditions)) + _people(scores, conditions, "line", _BY_PERSON):
            found.append((standing.name if pace == "normal" else f"{standing.name} ({pace})", standing))
    return found
