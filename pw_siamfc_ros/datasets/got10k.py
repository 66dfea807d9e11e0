"""A sequence of GOT-10k: numbered images beside `groundtruth.txt` and `absence.label`."""

from __future__ import annotations

from pathlib import Path

from pw_siamfc_ros.datasets.labelling import load_sequence
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.media.video import open_images

FPS = 10.0


def read(folder: Path) -> list[Sequence] | None:
    if folder.name.startswith("GOT-10k_Test_"):
        return []  # only the first frame's box is public
    absence = folder / "absence.label"
    if not absence.is_file():
        return None
    return [load_sequence(folder.name, open_images(folder, FPS), folder / "groundtruth.txt", (absence,))]
