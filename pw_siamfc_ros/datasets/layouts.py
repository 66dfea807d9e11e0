"""Finds the sequences under a folder, whichever layout it has."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pw_siamfc_ros.datasets import folder, got10k, lasot, uav123, uavdt, visdrone
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.media.video import list_folders

# Each gives None for a folder that is not in its layout. The plain folder is last, since others extend it.
READERS = (uav123.read, visdrone.read, uavdt.read, got10k.read, lasot.read, folder.read)
MAX_DEPTH = 3


def find_sequences(path: str | Path) -> Iterator[Sequence]:
    """Read one at a time, in natural order, from `path` and up to `MAX_DEPTH` folders below it."""
    if not Path(path).is_dir():
        raise NotADirectoryError(f"{path} is not a folder")
    sequences = _search(Path(path).resolve(), MAX_DEPTH)
    first = next(sequences, None)
    if first is None:
        raise ValueError(
            f"{path} holds no labelled sequences: expected folders with groundtruth.txt beside a video or images, "
            "or UAV123, DTB70, UAVDT with its toolkit's anno folder, VisDrone-SOT, GOT-10k train or val, or LaSOT"
        )
    yield first
    yield from sequences


def _search(root: Path, depth: int) -> Iterator[Sequence]:
    for read in READERS:
        if (sequences := read(root)) is not None:
            yield from sequences
            return
    for child in list_folders(root) if depth else ():
        yield from _search(child, depth - 1)
