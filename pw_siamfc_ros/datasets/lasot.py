"""A sequence of LaSOT: `img/` beside `groundtruth.txt`, `full_occlusion.txt` and `out_of_view.txt`."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pw_siamfc_ros.datasets.folder import open_frames
from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.lasot_split import published_split
from pw_siamfc_ros.datasets.names import box_file, find_named
from pw_siamfc_ros.datasets.splits import listed_split


def read(folder: Path) -> list[Found] | None:
    labels = tuple(path for name in ("full_occlusion.txt", "out_of_view.txt") if (path := find_named(folder, name)))
    if not labels:
        return None
    # The lists are a download of their own, and many copies lack them.
    split = listed_split(folder) or published_split(folder.name)
    return [Found(folder.name, partial(open_frames, folder), box_file(folder, "groundtruth"), labels, split)]
