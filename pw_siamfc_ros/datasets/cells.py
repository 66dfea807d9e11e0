"""Splits a text file of numbers into the lines above its table and the table's cells."""

from __future__ import annotations

import csv
import re
from pathlib import Path
from typing import NamedTuple

NO_VALUE = frozenset(("", "nan", "na", "n/a", "#n/a", "null", "none", "-"))
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+|\.)?|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*(#(?!N/A)|%|//|```)|\s#\s")
_ANY_SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")
_SEPARATORS = ";\t, "
_MAX_LINE_CHARACTERS = 100_000


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]  # without empty ones at the end


class Table(NamedTuple):
    above: list[Row]  # titles, comments and the header
    rows: list[Row]
    separator: str


def read_text(path: Path) -> str:
    # A byte that is not UTF-8 then fails as a number, in a message that names its line.
    return path.read_text(encoding="utf-8-sig", errors="replace")


def read_table(path: Path) -> Table:
    """Blank lines and comments are no rows. A line of bare separators is a row without cells."""
    lines = [(number, text) for number, text in enumerate(read_text(path).splitlines(), start=1) if text.strip(" ")]
    if any("\0" in text or len(text) > _MAX_LINE_CHARACTERS for _, text in lines):
        raise ValueError(f"{path} is not lines of UTF-8 text: save it as such")
    first = next((index for index, (_, text) in enumerate(lines) if _is_row(_uncommented(text))), len(lines))
    samples = [kept for _, text in lines[first:] if (kept := _uncommented(text))]
    separator = _separator_of(next((text for text in samples if re.search(r"\d", text)), "".join(samples[:1])))
    while first and _holds_no_box(lines[first - 1][1], separator):
        first -= 1
    above = [Row(number, text, _split(text.lstrip("#%/"), separator)) for number, text in lines[:first]]
    rows = [
        Row(number, text, _cells(kept, separator)) for number, text in lines[first:] if (kept := _uncommented(text))
    ]
    return Table(above, rows, separator)


def _uncommented(text: str) -> str:
    return _COMMENT.split(text, maxsplit=1)[0]


def _split(text: str, separator: str) -> list[str]:
    # Brackets are what printing a list or a tuple leaves.
    text = (" ".join(text.split()) if separator == " " else text).strip(" []()")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True)) if text else []
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _cells(text: str, separator: str) -> list[str]:
    cells = _split(text.rstrip(",; \t"), separator)
    if len(cells) < 4 and _count_numbers(cells) < 3:
        # A plain box may mix its separators, or use others than the lines before it.
        loose = _ANY_SEPARATOR.split(text.strip().rstrip(",; \t"))
        return loose if len(loose) == _count_numbers(loose) == 4 else cells
    return cells


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)


def _separator_of(text: str) -> str:
    return max(_SEPARATORS, key=lambda separator: (_count_numbers(_split(text, separator)), separator in text))


def _is_row(text: str) -> bool:
    """A title may hold numbers too, but among words. A row with one bad cell counts, so that it gets named."""
    separator = _separator_of(text)
    cells = _cells(text, separator)
    numbers = _count_numbers(cells)
    return (numbers >= 4 and separator != " ") or (numbers >= 3 and numbers > len(cells) * 0.6)


def _holds_no_box(text: str, separator: str) -> bool:
    """As the row of an absent target: no values, but perhaps a frame's number."""
    cells = _split(text, separator)
    numbered = len(cells) > 0 and cells[0].isdecimal() and text.count(separator) >= 4
    return all(cell.casefold() in NO_VALUE for cell in cells[numbered:])
