"""Reads and writes a sweep's CSVs, which someone may since have saved from a spreadsheet."""

import csv
import itertools
from collections.abc import Container
from pathlib import Path
from typing import Any

from game.options.errors import UserError
from game.storage.formats import check_numbers
from game.storage.spreadsheet import Text, write_csv

Row = dict[str, Any]


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):  # a failure's reason may start with any name
        return Text(value)
    return value


def write_rows(path: Path, rows: list[Row]) -> None:
    header = list(dict.fromkeys(name for row in rows for name in row))
    write_csv(path, header, ([_cell(row.get(name)) for name in header] for row in rows))


def _number(cell: str, column: str) -> float:
    try:
        number = float(cell)
    except ValueError:
        advice = "Numbers need decimal points, and no thousands separators or % signs."
        raise UserError(f"has '{cell[:20]}' in the column '{column}'. {advice}") from None
    check_numbers([number])
    return number


def _row(header: list[str], cells: list[str], numbers: Container[str]) -> Row:
    """Without its empty cells. The user's own columns stay as text, so that the next save keeps them."""
    row: Row = {}
    for column, cell in itertools.zip_longest(header, map(str.strip, cells), fillvalue=""):
        if cell and not column:
            raise UserError(f"has '{cell[:20]}' in a column with no name.")
        if cell:
            row[column] = _number(cell, column) if column in numbers else cell
    if row and "run" not in row:
        raise UserError("belongs to no run. Keep your own rows in a copy of the file.")
    return row


def read_rows(path: Path, numbers: Container[str]) -> list[Row]:
    """`numbers` names the columns that hold them. For use within `opening`."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        lines = csv.reader(file)
        try:
            header = [name.strip() for name in next(lines, [])]
            if "run" not in header:
                raise UserError("must name the columns, 'run' among them, with commas between.")
            return [row for cells in lines if (row := _row(header, cells, numbers))]
        except UserError as error:
            raise UserError(f"Line {max(lines.line_num, 1)} {error}") from None
        except UnicodeDecodeError:
            raise UserError("It is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
        except csv.Error as error:
            raise ValueError(str(error)) from error
