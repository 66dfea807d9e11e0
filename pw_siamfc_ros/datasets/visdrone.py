"""VisDrone-SOT: `sequences/<name>/` beside `annotations/<name>.txt`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pw_siamfc_ros.datasets.labelling import load_sequence
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.media.video import list_folders, open_video


def read(root: Path) -> Iterator[Sequence] | None:
    if not ((root / "sequences").is_dir() and (root / "annotations").is_dir()):
        return None
    return (
        load_sequence(folder.name, open_video(folder), root / "annotations" / f"{folder.name}.txt")
        for folder in list_folders(root / "sequences")
    )
