"""A tournament's table, worked out from its games."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ai.experiments.tournament.playing import FILLER, Result
from ai.experiments.tournament.ratings import ratings
from game.core.intervals import interval
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import WON

Games = Sequence[Sequence[Result]]  # by game and seat
Row = dict[str, Any]

MOST_FAULTS = 10  # different ones listed for an entry
Z_95 = 1.96  # standard errors each way


def _column(games: Games, field: str) -> Array:
    return np.array([[result[field] for result in game] for game in games])


def _lasted(result: Result) -> int:
    return int(result["turns"] + (result["ending"] == WON))


def place(result: Result, game: Sequence[Result]) -> int:
    return 1 + sum(_lasted(other) > _lasted(result) for other in game)


def _mean(name: str, values: Array) -> Row:
    return {name: float(values.mean()), f"{name}_ci": interval(values)}


def fault_list(results: Sequence[Result]) -> list[Row]:
    """The commonest first, each with the turns that it cost and the first game that shows it."""
    faults: dict[str, Row] = {}
    for result in results:
        for fault, turns in result["faults"].items():
            faults.setdefault(fault, {"fault": fault, "turns": 0, "replay": result["replay"]})["turns"] += turns
    return sorted(faults.values(), key=lambda fault: -fault["turns"])[:MOST_FAULTS]


def _conduct(results: Sequence[Result]) -> Row:
    by_merit = sorted(results, key=lambda result: (result["ending"] == WON, result["score"]))
    return {
        "missed_turns": sum(result["missed_turns"] for result in results),
        "faults": fault_list(results),
        "best_replay": by_merit[-1]["replay"],
        "worst_replay": by_merit[0]["replay"],
    }


def _rate(rows: list[Row], games: Games) -> Row:
    """Adds ratings to the rows and sorts them. Returns what else there is to say."""
    seating = _column(games, "entrant")
    won = _column(games, "ending") == WON
    scores = _column(games, "score")
    lasted = np.array([[_lasted(result) for result in game] for game in games])
    rated, errors = ratings(len(rows), seating, lasted)
    for number, (row, rating, error) in enumerate(zip(rows, rated.tolist(), errors.tolist(), strict=True)):
        own = seating == number
        row |= {"rating": rating, "rating_ci": (rating - Z_95 * error, rating + Z_95 * error), "uncertainty": error}
        row |= {"seats": int(own.sum())} | _mean("win_rate", won[own]) | _mean("points", scores[own])
    rows.sort(key=lambda row: (-row["rating"], -row["points"]))
    summary: Row = {"seat_win_rates": won.mean(axis=0).tolist(), "draw_rate": float(1 - won.any(axis=1).mean())}
    spare = seating == len(rows)
    if spare.any():
        win_rate = float((won & spare).any(axis=1).mean())
        summary["filler"] = {"name": FILLER.name, "seats": int(spare[0].sum()), "win_rate": win_rate}
    return summary


def _pair(rows: list[Row], games: Games) -> None:
    """Adds each score and its gap to the leader's on the same seeds, and sorts the rows."""
    scores = _column(games, "score").reshape(len(rows), -1)
    leaders_scores = scores[scores.mean(axis=1).argmax()]
    for row, own in zip(rows, scores, strict=True):
        row |= _mean("score", own) | _mean("behind", leaders_scores - own)
    rows.sort(key=lambda row: row["behind"])


def standings(settings: Settings, entrants: Sequence[Row], games: Games) -> Row:
    """`entrants` holds what is known of each beforehand, such as its name."""
    rows = [dict(entrant) for entrant in entrants]
    by_entrant = defaultdict(list)
    for game in games:
        for result in game:
            by_entrant[result["entrant"]].append(result)
    for number, row in enumerate(rows):
        row |= _conduct(by_entrant[number])
    if settings.has_opponents:
        return {"table": rows} | _rate(rows, games)
    _pair(rows, games)
    return {"table": rows}
