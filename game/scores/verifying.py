"""Checks another machine's game against its replay."""

from typing import Any, NamedTuple

from game.core.players import Script
from game.scores.protocol import SET_SIZE
from game.scores.store import is_date, replay_with, result_columns, set_seeds
from game.session.conditions import Conditions, read_conditions
from game.session.rerunning import rerun
from game.session.session import SCORED_KINDS
from game.storage.names import tidy_name

Row = dict[str, Any]


class Claim(NamedTuple):
    """A game in another database, with the rows that it depends on. A row that is missing is empty."""

    game: Row
    person: Row
    of_set: Row
    packed_replay: bytes | None


def verify(claim: Claim) -> None:
    """Raises `ValueError` unless the game is what it claims to be."""
    game = claim.game
    if not claim.person:
        raise ValueError("its person is missing")
    tidy_name(claim.person["name"])
    if not is_date(game["started"]):
        raise ValueError("its date is not one that the program writes")
    conditions = read_conditions(game["terms"])
    is_measured = conditions == Conditions.measured(conditions.settings, conditions.pace) and game["player"] == 0
    if game["kind"] in SCORED_KINDS and not is_measured:
        raise ValueError("it was not played under a baseline's conditions")
    if (game["kind"] == "set") != bool(claim.of_set):
        raise ValueError("its set is missing")
    if claim.of_set:
        _verify_place(game, claim.of_set, conditions)
    was_cut_off = game["ending"] is None and game["score"] is None  # by a crash: it claims nothing
    if not was_cut_off:
        _verify_result(claim, conditions)


def _verify_place(game: Row, of_set: Row, conditions: Conditions) -> None:
    if of_set["person"] != game["person"] or read_conditions(of_set["terms"]) != conditions:
        raise ValueError("it does not match its set")
    is_in_set = 0 <= game["number"] < min(of_set["size"], SET_SIZE.high)
    if not is_in_set or game["seed"] != set_seeds(game["number"] + 1)[-1]:
        raise ValueError("it was not played on the set's seed")


def _scripted_rivals(game: Row, conditions: Conditions) -> dict[int, Script]:
    """By player. A takeover has none, since other players made its first turns."""
    if game["kind"] == "takeover":
        return {}
    settings = conditions.settings
    others = [player for player in range(len(conditions.rivals) + 1) if player != game["player"]]
    rivals = zip(others, conditions.rivals, strict=True)
    return {player: Script(settings, name) for player, name in rivals if name in settings.scripts}


def _verify_result(claim: Claim, conditions: Conditions) -> None:
    game = claim.game
    if claim.packed_replay is None:
        raise ValueError("it has no replay")
    replay = replay_with(claim.packed_replay, game["player"])
    setup = replay.setup
    claimed = (conditions.settings, game["seed"], conditions.length, len(conditions.rivals) + 1)
    if (setup.settings, setup.seed, setup.length, len(setup.names)) != claimed:
        raise ValueError("its replay is of another game")
    match = rerun(replay, _scripted_rivals(game, conditions))
    for name, value in result_columns(match, game["player"], game["rung"] is not None).items():
        if game[name] != value:
            raise ValueError(f"its replay gives {name} {value}, not {game[name]}")
