"""Tables as Markdown and CSV, in which a user's names stay text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Padded, to be read in a terminal too."""
    cells = [[_escape_markdown(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def csv_table(header: Sequence[str], rows: Sequence[Sequence[str | float]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_escape_formula(cell) for cell in row] for row in (header, *rows))
    return text.getvalue()


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def pair(*shares: float | None) -> str:
    """Such as "91.6 / 68.9"."""
    return " / ".join(percent(share) or "-" for share in shares) if any(share is not None for share in shares) else ""


def _escape_markdown(cell: str) -> str:
    # An underscore inside a word is plain text already.
    return re.sub(r"[\\|`*<>\[\]~$&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(cell.split()))


def _escape_formula(cell: str | float) -> str | float:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
