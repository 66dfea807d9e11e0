"""A sequence of LaSOT: `img/` beside `groundtruth.txt`, `full_occlusion.txt` and `out_of_view.txt`."""

from __future__ import annotations

from pathlib import Path

from pw_siamfc_ros.datasets.labelling import load_sequence
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.media.video import open_video


def read(folder: Path) -> list[Sequence] | None:
    labels = tuple(path for path in (folder / "full_occlusion.txt", folder / "out_of_view.txt") if path.is_file())
    if not labels:
        return None
    return [load_sequence(folder.name, open_video(folder / "img"), folder / "groundtruth.txt", labels)]
