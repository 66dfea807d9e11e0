"""Boxes in the field's usual form: `<tracker>/<sequence>.txt`, with x,y,width,height for every frame.

The further starts of the other protocols go to `<tracker>/<start>/<sequence>.txt`.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.box_files import format_boxes, read_boxes
from pw_siamfc_ros.datasets.names import box_file
from pw_siamfc_ros.evaluation.metrics import overlaps
from pw_siamfc_ros.evaluation.starts import ONE_PASS, Start
from pw_siamfc_ros.files import write_atomically

_CLEARLY_BETTER = 0.1  # in mean overlap


def write_results(folder: Path, boxes: dict[Start, np.ndarray]) -> None:
    """In the sequence's own order, with NaN for the frames that a run did not cover."""
    for start, of_run in boxes.items():
        by_frame = np.full_like(start.sequence.boxes, np.nan)
        by_frame[start.indices] = of_run
        write_atomically(_folder_of(folder, start) / f"{start.sequence.name}.txt", format_boxes(by_frame))


def read_results(folder: Path, starts: list[Start]) -> dict[Start, np.ndarray]:
    """The one-pass files, and those of each further start that has a folder."""
    boxes = {}
    for start in starts:
        if start.name == ONE_PASS or _folder_of(folder, start).is_dir():
            path = box_file(_folder_of(folder, start), start.sequence.name)
            if not path.exists():
                raise FileNotFoundError(f"{path} does not exist: a tracker needs a result file for every sequence")
            boxes[start] = read_boxes(path, len(start.sequence))[start.indices]
            _refuse_corners(path, boxes[start], start.truth)
            boxes[start][0] = start.truth[0]  # the given box, as in the toolkits
    return boxes


def _refuse_corners(path: Path, boxes: np.ndarray, truth: np.ndarray) -> None:
    """A lost tracker's boxes may run off the image too, so the truth is the judge here."""
    as_corners = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
    if (as_corners[:, 2:] < 0).any():
        return
    if overlaps(as_corners, truth).mean() > overlaps(boxes, truth).mean() + _CLEARLY_BETTER:
        raise ValueError(f"{path}: the boxes look like corners, not x,y,width,height: add the first line x1,y1,x2,y2")


def _folder_of(folder: Path, start: Start) -> Path:
    return folder if start.name == ONE_PASS else folder / start.name
