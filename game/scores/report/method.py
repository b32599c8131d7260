"""The paragraph of method, from what the database says was done."""

from collections.abc import Sequence

from game.options.formatting import counted, listed
from game.scores.baselines import Standing
from game.scores.tables import Table
from game.session.pace import PACES, TURN_BY_TURN

STATISTICS = (
    "A group's mean weighs its people equally, and its 95% interval (Student's t) is over people; a person's or a "
    "bot's is over games. A difference from a bot is the mean of the differences on the same seeds, with its interval "
    "found likewise. The intervals are not corrected for multiple comparisons."
)


def _people(count: int) -> str:
    return counted(count, "person", "people")


def _span(counts: Sequence[int], noun: str) -> str:
    return counted(counts[0], noun) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)} {noun}s"


def _who(table: Table, counted_sets: Sequence[Standing]) -> str:
    if not counted_sets:
        return "Nobody completed a first set, so there is no group mean."
    levels = listed([f"{group.people} {group.level}" for group in table.groups])
    games = _span([person.games for person in counted_sets], "game")
    return f"{_people(len(counted_sets))} ({levels}, by their own account) completed a first set of {games}."


def _task(table: Table, game: str) -> str:
    conditions = table.conditions
    settings = conditions.settings
    rivals = f" against {counted(len(conditions.rivals), 'scripted opponent')}" if conditions.rivals else ""
    pace = f"at {settings.pace * PACES[conditions.pace]:g} turns a second"
    if conditions.pace == TURN_BY_TURN:
        pace = "turn by turn, with no time limit"
    return (
        f"The task was Fuse & Fang's {game} under version {settings.rules_version} of its rules, "
        f"played{rivals} {pace}. "
        "Everyone had the same seeds in the same order, with no hints, and a game that was left counted as a death."
    )


def _practice(counted_sets: Sequence[Standing]) -> str:
    counts = [person.practice_games for person in counted_sets]
    parts = []
    if practised := [count for count in counts if count]:
        parts.append(f"{_people(len(practised))} played {_span(practised, 'unscored practice game')}")
    if none := counts.count(0):
        parts.append(f"{_people(none)} played no practice game")
    if unknown := counts.count(None):
        parts.append(f"practice was not recorded for {_people(unknown)}")
    return f"{listed(parts).capitalize()}." if parts else ""


def _exclusions(table: Table) -> str:
    parts = []
    if later := sum(person.attempt > 1 for person in table.people):
        parts.append(counted(later, "later attempt"))
    if incomplete := sum(person.attempt == 1 and not person.is_whole for person in table.people):
        parts.append(counted(incomplete, "incomplete set"))
    return f"The group means leave out {listed(parts)}." if parts else "No set was left out."


def _bots(table: Table) -> str:
    bots = listed([f"{bot.name} ({bot.about or 'hand-written'})" for bot in table.bots])
    return f"The bots played the first {counted(table.bots[0].games, 'seed')} under the same rules: {bots}."


def method(table: Table, game: str) -> str:
    """`game` describes the settings."""
    counted_sets = [person for group in table.groups for person in group.members]
    sentences = (
        _who(table, counted_sets),
        _task(table, game),
        _practice(counted_sets),
        _exclusions(table),
        _bots(table),
        STATISTICS,
    )
    return " ".join(filter(None, sentences))
