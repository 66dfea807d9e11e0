"""A table that grows row by row, so that whatever stops the command, the rows so far are kept."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from pw_siamfc_ros.files import replacing


class Rows:
    """Goes to standard output if there is no path. An earlier file stays until the first row has been written."""

    def __init__(self, path: Path | None, header: str) -> None:
        self._path, self._header = path, header
        self._file: TextIO | None = None

    def add(self, row: str) -> None:
        with self._naming_the_file():
            if self._file:
                print(row, file=self._file, flush=True)
                return
            with self._opened() as file:
                self._file = file
                print(self._header, row, sep="\n", file=file, flush=True)

    def __enter__(self) -> Rows:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._file and self._path:
            with self._naming_the_file(), suppress(*[OSError] * bool(kind)):  # the first error is the one to tell
                self._file.close()

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        if self._path is None:
            yield sys.stdout
        elif self._path.exists() and not self._path.is_file():  # a pipe or a device
            yield self._path.open("w")
        else:
            with replacing(self._path) as partial:
                yield partial.open("w")  # which stays open under its new name

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if isinstance(error, BrokenPipeError) or error.strerror is None:
                raise
            raise OSError(f"cannot write {self._path or 'to standard output'}: {error.strerror}") from error
