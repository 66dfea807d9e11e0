"""Text files with one box for each frame: ground truth, and trackers' results."""

from __future__ import annotations

import math
import re
from pathlib import Path

import numpy as np

SEPARATOR = re.compile(r"\s*[,;]\s*|\s+")


def read_boxes(path: Path) -> np.ndarray:
    """(n, 4) of x, y, width, height, as written."""
    rows = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if fields := line.strip().rstrip(",; \t"):
            try:
                x, y, width, height = (float(field.strip('"')) for field in SEPARATOR.split(fields))
            except ValueError:
                raise ValueError(f"{path}, line {number}: expected x,y,width,height, not {line[:60]!r}") from None
            rows.append((x, y, width, height))
            if any(map(math.isinf, rows[-1])):
                raise ValueError(f"{path}, line {number}: a box must be finite or NaN, not {line[:60]!r}")
    return np.array(rows, float).reshape(-1, 4)


def format_boxes(boxes: np.ndarray) -> bytes:
    return "".join(",".join(f"{value:.3f}" for value in box) + "\n" for box in boxes.tolist()).encode()


def read_flags(path: Path, count: int) -> np.ndarray:
    """A 0 or 1 for each of `count` frames, on one line or many."""
    flags = read_text(path).replace(",", " ").split()
    if len(flags) != count or not set(flags) <= {"0", "1"}:
        raise ValueError(f"{path} must hold a 0 or 1 for each of {count} frames, and holds {len(flags)} values")
    return np.array(flags) == "1"


def read_text(path: Path) -> str:
    # A byte that is not UTF-8 then fails as a number, in a message that names its line.
    return path.read_text(encoding="utf-8-sig", errors="replace")
