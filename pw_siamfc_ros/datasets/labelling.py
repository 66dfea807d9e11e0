"""Joins a video to its labels."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.box_files import read_boxes, read_flags
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.media.video import Video, VideoFile


def load_sequence(name: str, video: Video, truth: Path, absence_labels: tuple[Path, ...] = ()) -> Sequence:
    """The target is absent where a label says so, and where its box has a NaN or no area."""
    boxes, frame_count = read_boxes(truth), video.frame_count
    if len(boxes) != frame_count and isinstance(video, VideoFile):
        frame_count = sum(1 for _ in video)  # the header's count may be an estimate
    if len(boxes) != frame_count:
        raise ValueError(f"{truth} has {len(boxes)} boxes for {frame_count} frames")
    boxes[np.isnan(boxes).any(axis=1) | (boxes[:, 2:] <= 0).any(axis=1)] = np.nan
    for labels in absence_labels:
        boxes[read_flags(labels, frame_count)] = np.nan
    return Sequence(name, video, boxes)
