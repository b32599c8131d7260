"""The files of a tournament's results that a teacher keeps."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ai.experiments.tournament.playing import FILLER
from ai.experiments.tournament.standings import Games, Row, place
from game.core.settings import Settings
from game.storage.spreadsheet import Text, write_csv
from game.storage.writing import write_json

REPORT_FOLDER = "report"
GAME_COLUMNS = ("name", "replay", "seat", "place", "score", "ending", "turns", "missed_turns", "rivals")


def _cells(row: Row) -> Iterator[tuple[str, object]]:
    for name, value in row.items():
        if name.endswith("_ci"):
            yield from zip((f"{name}_low", f"{name}_high"), value or ("", ""), strict=True)
        elif name == "faults":
            yield name, Text("; ".join(f"{fault['fault']} ({fault['turns']}×, {fault['replay']})" for fault in value))
        elif name == "aids":
            yield name, "hand-written" if value is None else ", ".join(value) or "none"
        else:
            yield name, Text(value) if name == "name" else value


def _write_table(path: Path, report: Mapping[str, Any]) -> None:
    rows = [{"rank": rank} | dict(_cells(row)) for rank, row in enumerate(report["table"], 1)]
    notes = ("missed_turns", "faults", "aids", "best_replay", "worst_replay", "refused")
    header = [name for name in rows[0] if name not in notes] + list(notes)
    rows += [{"name": Text(entry["name"]), "refused": Text(entry["reason"])} for entry in report["refused"]]
    write_csv(path, header, ([row.get(name, "") for name in header] for row in rows))


def _game_rows(settings: Settings, titles: Sequence[str], games: Games) -> Iterator[tuple[object, ...]]:
    names = [*titles, FILLER.title]
    for game in games:
        for seat, result in enumerate(game):
            if result["entrant"] < len(titles):
                rivals = ", ".join(names[other["entrant"]] for other in game if other is not result)
                yield (
                    Text(names[result["entrant"]]),
                    result["replay"],
                    seat,
                    place(result, game),
                    result["score"],
                    settings.endings[result["ending"] - 1],
                    result["turns"],
                    result["missed_turns"],
                    Text(rivals),
                )


def write_report(folder: Path, settings: Settings, report: Row, titles: Sequence[str], games: Games) -> None:
    by_entry = sorted(_game_rows(settings, titles, games), key=lambda row: str(row[0]))
    write_csv(folder / "games.csv", GAME_COLUMNS, by_entry)
    _write_table(folder / "table.csv", report)
    write_json(folder / "report.json", report)
