"""The report as one HTML file, which needs nothing beside it."""

import html
import urllib.parse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from game.core.players import Registry
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.options.formatting import between, figure
from game.scores.baselines import Standing, lead_over
from game.scores.report.figure import draw_figure
from game.scores.report.method import method
from game.scores.store import Scores
from game.scores.tables import Table, tables, usual_bots
from game.storage.writing import replacing

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Human baselines</title>
<style>
body { font: 16px/1.5 sans-serif; color: #222; max-width: 62em; margin: 2em auto; padding: 0 1em }
img { max-width: 100% }
figure { margin: 1em 0 }
figcaption { font-size: 14px; color: #555 }
table { border-collapse: collapse; font-size: 14px }
th, td { padding: 3px 10px; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap }
th:nth-child(-n+2), td:nth-child(-n+2) { text-align: left }
</style>
<h1>Human baselines</h1>"""
CAPTION = (
    "Groups in orange, people in green and bots in blue. An arrow marks an interval that runs off the axis, and * a "
    "set that is in no group's mean."
)


def _tag(name: str, text: object) -> str:
    return f"<{name}>{html.escape(str(text))}</{name}>"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(_tag("th", cell) for cell in header)]
    lines += ["".join(_tag("td", cell) for cell in row) for row in rows]
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def _without_names(table: Table, registry: Registry) -> Table:
    """People are numbered by rank, afresh in each table. A run or a file may be named after its author."""
    numbers: dict[str, int] = {}
    people = [replace(row, name=f"Person {numbers.setdefault(row.name, len(numbers) + 1)}") for row in table.people]
    usual = len(usual_bots(registry, table.conditions.settings))
    added = [replace(bot, name=f"added bot {number}") for number, bot in enumerate(table.bots[usual:], 1)]
    return replace(table, people=people, bots=[*table.bots[:usual], *added])


def _game_without_names(settings: Settings) -> str:
    """A map that someone drew may be named after them."""
    if not settings.map_name or plain(settings.map_name) in map(plain, settings.shipped_maps()):
        return str(settings)
    before, _, after = str(settings).rpartition(settings.map_name)
    return f"{before}a custom map{after}" if before else str(settings)


def _practice(row: Standing) -> object:
    if row.kind != "person":
        return ""
    return "not recorded" if row.practice_games is None else row.practice_games


def _section(table: Table, game: str) -> Iterator[str]:
    measure = table.conditions.settings.score
    humans = [*table.groups, *table.people]
    bots = sorted(table.bots, key=lambda bot: -bot.mean)
    picture = urllib.parse.quote(draw_figure([*humans, *bots], measure))
    yield _tag("h2", str(table.conditions).replace(str(table.conditions.settings), game))
    yield f'<figure><img alt="Means and intervals" src="data:image/svg+xml,{picture}">'
    yield f"{_tag('figcaption', CAPTION)}</figure>"
    yield _tag("h3", "Method")
    yield _tag("p", method(table, game.replace(" · ", " (", 1) + ")"))
    yield _tag("h3", "Results")
    yield _table(
        ("Who", "", "Practice games", "Games", f"Mean {measure}", "95% interval"),
        (
            (row.name, row.note, _practice(row), row.games, figure(row.mean), between(row.interval))
            for row in humans + bots
        ),
    )
    yield _tag("h3", "Lead over each bot, paired by seed (± 95%)")
    yield _table(
        ("Who", "", *(bot.name for bot in bots)),
        ((row.name, row.note, *(lead_over(bot, row) for bot in bots)) for row in humans),
    )


def write_report(
    scores: Scores, registry: Registry, path: Path, with_names: bool, game: str | None = None, extra: Sequence[str] = ()
) -> None:
    found = tables(scores, registry, game, extra)
    if not found:
        raise UserError("No sets have been recorded yet, so there is nothing to report.")
    parts = [HEAD]
    for table in found:
        settings = table.conditions.settings
        if with_names:
            parts += _section(table, str(settings))
        else:
            parts += _section(_without_names(table, registry), _game_without_names(settings))
    with replacing(path) as draft:
        draft.write_text("\n".join(parts) + "\n", encoding="utf-8")
