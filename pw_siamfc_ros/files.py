"""Writing a file so that a kill or a full disk never leaves half of it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    path = Path(path)
    if path.exists() and not path.is_file():
        raise ValueError(f"cannot write {path}: it exists and is not a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    # The suffix stays last, because encoders choose their format by it.
    partial = path.with_name(f".{path.stem}.partial-{os.getpid()}{path.suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: str | Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
