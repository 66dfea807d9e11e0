"""Boxes in the field's usual form: `<tracker>/<sequence>.txt`, with x,y,width,height for every frame.

The three further starts of the four-start protocol go to `<tracker>/<start>/<sequence>.txt`.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.box_files import format_boxes, read_boxes
from pw_siamfc_ros.evaluation.starts import ONE_PASS, Start
from pw_siamfc_ros.files import write_atomically


def write_results(folder: Path, boxes: dict[Start, np.ndarray]) -> None:
    """In the sequence's own order, with NaN for the frames that a run did not cover."""
    for start, of_run in boxes.items():
        by_frame = np.full_like(start.sequence.boxes, np.nan)
        by_frame[start.indices] = of_run
        write_atomically(_path(folder, start), format_boxes(by_frame))


def read_results(folder: Path, starts: list[Start]) -> dict[Start, np.ndarray]:
    """The one-pass files, and those of each further start that has a folder."""
    boxes = {}
    for start in starts:
        path = _path(folder, start)
        if start.name == ONE_PASS or path.parent.is_dir():
            by_frame = read_boxes(path)
            if len(by_frame) != len(start.sequence):
                raise ValueError(f"{path} has {len(by_frame)} boxes for {len(start.sequence)} frames")
            boxes[start] = by_frame[start.indices]
            boxes[start][0] = start.truth[0]  # the given box, as in the toolkits
    return boxes


def _path(folder: Path, start: Start) -> Path:
    return (folder if start.name == ONE_PASS else folder / start.name) / f"{start.sequence.name}.txt"
