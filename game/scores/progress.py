"""How far a person has come: their stars on the ladders, and their best score. Both follow from their saved games."""

import collections

from game.scores.store import Scores, local_person, placeholders
from game.session.conditions import Conditions
from game.session.ladder import Stars, stars_for


def local_id(scores: Scores, name: str) -> str | None:
    """Unlike `Scores.person`, it adds nobody."""
    with scores.reading() as db:
        return local_person(db, name)


def everyones_stars(scores: Scores) -> dict[str, dict[str, Stars]]:
    """By person's id, then by rung's. A rung's stars may come from different games."""
    query = "SELECT person, rung, terms, knockouts, turns FROM games WHERE rung IS NOT NULL AND won"
    stars: dict[str, dict[str, Stars]] = collections.defaultdict(dict)
    with scores.reading() as db:
        for person, rung, key, knockouts, turns in db.execute(query):
            seconds = (turns or 0) / scores.conditions(key).settings.pace
            earned = stars_for(won=True, knockouts=knockouts or 0, seconds=seconds)
            stars[person][rung] = stars[person].get(rung, frozenset()) | earned
    return dict(stars)


def stars_of(scores: Scores, name: str) -> dict[str, Stars]:
    """By rung's id, for whoever is at this machine under that name."""
    return everyones_stars(scores).get(local_id(scores, name) or "", {})


def personal_best(scores: Scores, name: str, conditions: Conditions) -> int | None:
    """Among casual games under these conditions."""
    keys = scores.keys_meaning(conditions, "casual")
    person = local_id(scores, name)
    query = f"SELECT max(score) FROM games WHERE person = ? AND kind = 'casual' AND terms IN ({placeholders(keys)})"
    with scores.reading() as db:
        best: int | None = db.execute(query, (person, *keys)).fetchone()[0]
    return best
