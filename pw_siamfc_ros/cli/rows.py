"""A table that grows row by row, so that whatever stops the command, the rows so far are kept."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from pw_siamfc_ros.files import naming_the_file, replacing


@contextmanager
def writing_rows(path: Path | None, header: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that adds a row, to standard output if there is no path. An old file stays until the first."""
    file, opened = None, ExitStack()

    def add(row: str) -> None:
        nonlocal file
        with naming_the_file(path or "to standard output"):
            if file:
                print(row, file=file, flush=True)
                return
            # A pipe or a device is written as it is.
            with replacing(path) if path and (path.is_file() or not path.exists()) else nullcontext(path) as place:
                file = opened.enter_context(place.open("w")) if place else sys.stdout  # stays open under its new name
                print(header, row, sep="\n", file=file, flush=True)

    try:
        yield add
    finally:
        with naming_the_file(path or ""):
            opened.close()
