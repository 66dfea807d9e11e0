"""A sequence of GOT-10k: numbered images beside `groundtruth.txt` and `absence.label`."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.names import box_file
from pw_siamfc_ros.sources.images import open_images

FPS = 10.0


def read(folder: Path) -> list[Found] | None:
    if folder.name.startswith("GOT-10k_Test_"):
        return []  # only the first frame's box is public
    absence = folder / "absence.label"
    if not absence.is_file():
        return None
    return [Found(folder.name, partial(open_images, folder, FPS), box_file(folder, "groundtruth"), (absence,))]
