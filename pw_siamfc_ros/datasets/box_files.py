"""Text files with one box for each frame: ground truth, and trackers' results."""

from __future__ import annotations

import math
import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.cells import NO_VALUE, Row, Table, read_table, read_text
from pw_siamfc_ros.datasets.columns import Columns, known_names, name_columns
from pw_siamfc_ros.datasets.plausibility import doubt_about

_PLAIN = ["x", "y", "width", "height"]
_HEADERS = "x,y,width,height or x1,y1,x2,y2 or cx,cy,width,height"
_FLAGS = {"0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}
_MAYBE_THOUSANDS = re.compile(r"-?[1-9][.,]\d{3}")


def read_boxes(path: Path, frame_count: int | None = None, frame_size: tuple[int, int] | None = None) -> np.ndarray:
    """(n, 4) of x, y, width, height, with NaN where a row has no box.

    With `frame_count`, another count is an error. With `frame_size`, so are boxes that cannot be meant for the frames.
    """
    table = read_table(path)
    try:
        header = _find_header(table)
        columns = header or _assume_columns(table.rows)
        _check_decimal_marks(table, columns)
        boxes = columns.to_boxes(np.array([_read_row(row, columns) for row in table.rows], float).reshape(-1, 4))
        if "frame" in columns.places:
            boxes = _place_by_number(boxes, table.rows, columns.places["frame"], frame_count)
        elif frame_count is not None:
            boxes = _without_spacers(boxes, table.rows, frame_count)
    except _LineError as error:
        raise ValueError(f"{path}, {error}") from None
    if frame_count not in (None, len(boxes)):
        raise ValueError(f"{path} has {len(boxes)} boxes for {frame_count} frames")
    if doubt := doubt_about(boxes, frame_size, named=header is not None):
        raise ValueError(f"{path}: {doubt}")
    return boxes


def format_boxes(boxes: np.ndarray) -> bytes:
    return "".join(",".join(f"{value:.3f}" for value in box) + "\n" for box in boxes.tolist()).encode()


def read_flags(path: Path, count: int) -> np.ndarray:
    """A 0 or 1 for each of `count` frames, on one line or many."""
    flags = re.findall(r"[^\s,;]+", read_text(path))
    if len(flags) != count or not set(flags) <= {"0", "1"}:
        raise ValueError(f"{path} must hold a 0 or 1 for each of {count} frames, and holds {len(flags)} values")
    return np.array(flags) == "1"


class _LineError(Exception):
    def __init__(self, row: Row, fault: str) -> None:
        super().__init__(f"line {row.line}, {row.text.strip()[:60]!r}: {fault}")


def _find_header(table: Table) -> Columns | None:
    width = max((len(row.cells) for row in table.rows), default=0)
    for row in reversed(table.above) if table.rows else ():
        columns = name_columns(row.cells)
        # The names may also stand in a sentence, such as "# one x1 y1 x2 y2 for each frame".
        names = known_names(re.findall(r"\w+", row.text))
        words = name_columns(names)
        if width == 4:
            words = name_columns([names[place] for place in sorted(words.box_places)])
        in_cells = table.separator != " " or columns.count <= width
        if words.of_box and words.count == width and not (columns.of_box and in_cells):
            return words
        if columns.of_box:
            return columns
        names_part_of_a_box = len(columns.places.keys() - {"frame"}) >= 3
        has_a_name_for_each = row is table.above[-1] and columns.count == width >= 4 and all(row.cells)
        if names_part_of_a_box or words.of_box or (has_a_name_for_each and table.separator != " "):
            raise _LineError(row, f"the header must name the columns of one box, such as {_HEADERS}")
    return None


def _assume_columns(rows: list[Row]) -> Columns:
    """Four columns are a box. Of five, the first is the frame if it counts up from 0 or 1."""
    firsts = [row.cells[0] for row in rows if row.cells]
    if max((len(row.cells) for row in rows), default=0) == 5 and all(map(str.isdecimal, firsts)):
        counts_up = int(firsts[0]) <= 1 and all(int(one) < int(later) for one, later in pairwise(firsts))
        if counts_up and not any(len(row.cells) == 4 for row in rows):
            return name_columns(["frame", *_PLAIN])
    return name_columns(_PLAIN)


def _check_decimal_marks(table: Table, columns: Columns) -> None:
    """Where a comma may be the decimal mark, 1,234 and 1.234 each have two readings."""
    if table.separator != ";" and not any("," in cell for row in table.rows for cell in row.cells):
        return
    cells = [(row, cell) for row in table.rows for cell in _pick(row, columns.box_places)]
    for mark in ",.":
        with_mark = [(row, cell) for row, cell in cells if mark in cell]
        if with_mark and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in with_mark):
            row, cell = with_mark[0]
            raise _LineError(row, f"{cell} may be a fraction or thousands: save without thousands separators")


def _read_row(row: Row, columns: Columns) -> list[float]:
    if len(row.cells) > columns.count:
        raise _LineError(row, f"{len(row.cells)} values for {columns.count} columns: name each column in a header")
    cells = _pick(row, columns.box_places)
    if all(cell.casefold() in NO_VALUE for cell in cells) or _is_marked_absent(row, columns):
        return [math.nan] * 4
    try:
        values = [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        raise _LineError(row, "expected a box's four numbers, or none for an absent target") from None
    if any(map(math.isinf, values)):
        raise _LineError(row, "a box must be finite or NaN")
    return values


def _is_marked_absent(row: Row, columns: Columns) -> bool:
    return any(
        _FLAGS.get(_pick(row, [columns.places[role]])[0].casefold().removesuffix(".0")) is flag
        for role, flag in (("visible", False), ("absent", True))
        if role in columns.places
    )


def _pick(row: Row, places: list[int]) -> list[str]:
    return [row.cells[place] if place < len(row.cells) else "" for place in places]


def _place_by_number(boxes: np.ndarray, rows: list[Row], place: int, frame_count: int | None) -> np.ndarray:
    """The lowest number is the first frame, whether they count from 0 or 1. A frame without a row has no box."""
    indices: dict[int, int] = {}
    for index, row in enumerate(rows):
        if not row.cells:
            continue
        (cell,) = _pick(row, [place])
        # A number, or an image's name that ends in one.
        found = re.fullmatch(r"\D*?(\d{1,18})(\.[a-zA-Z]+)?|(\d+[.,]\d*(e\+\d\d)?)", cell)
        number = float((found[1] or found[3]).replace(",", ".")) if found else math.nan
        if not number.is_integer():
            raise _LineError(row, "expected a frame's number")
        if indices.setdefault(int(number), index) != index:
            raise _LineError(row, f"frame {number:.0f} has a row already, and a file holds one target")
    first, last = min(indices, default=0), max(indices, default=-1)
    if indices and last - first + 1 != (frame_count or len(indices)):
        raise _LineError(
            rows[indices[last]],
            f"the rows run from frame {first} to {last}, and there are {frame_count or len(indices)} frames: "
            "the first and the last each need a row, with NaN if the target is absent",
        )
    placed = np.full((last - first + 1, 4), np.nan)
    placed[[number - first for number in indices]] = boxes[list(indices.values())]
    return placed


def _without_spacers(boxes: np.ndarray, rows: list[Row], frame_count: int) -> np.ndarray:
    """A row of empty cells is an absent target, unless the count shows that a spreadsheet left it."""
    filled = np.array([bool(row.cells) for row in rows], bool)
    if filled.sum() == frame_count:
        return boxes[filled]
    # Before the first box, such rows may be either, and a wrong guess would shift every label.
    return boxes[:frame_count] if filled[:1].all() and not filled[frame_count:].any() else boxes
