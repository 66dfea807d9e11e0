"""Writing a file so that a kill or a full disk never leaves half of it."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # these come without a file's name


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path`, or of what that links to, if the block ends well."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write {path}: it exists and is not a file")
    target.parent.mkdir(parents=True, exist_ok=True)
    # The suffix stays last, because encoders choose their format by it.
    partial = target.with_name(f".{target.stem[:50]}.partial-{os.getpid()}{Path(path).suffix}")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        if error.errno in _OUT_OF_ROOM or error.filename == str(partial):
            raise OSError(f"cannot write {path}: {error.strerror}") from error
        raise
    finally:
        if partial.exists():
            partial.unlink()


def write_atomically(path: str | Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)
