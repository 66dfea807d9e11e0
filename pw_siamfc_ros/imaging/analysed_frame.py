"""All that is computed once for a frame, whatever the number of tracks that read it."""

from __future__ import annotations

from functools import cached_property
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.colour_histogram import colour_bins, colour_counts
from pw_siamfc_ros.imaging.frame import Frame

THUMBNAIL_SIZE = (128, 72)
_POINTS = np.array([[x, y] for x in (16, 48, 80, 112) for y in (12, 36, 60)], np.float32)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 5, 0.03)


class CameraMotion(NamedTuple):
    """How the whole picture has moved since the last frame, in frame pixels."""

    x: float = 0.0
    y: float = 0.0
    is_cut: bool = False  # the picture does not continue the last one, so positions in it mean little


class AnalysedFrame:
    """A frame, which holds its own levels, with its thumbnail and the camera's motion. No track changes it."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.camera = frame, CameraMotion()
        self.thumbnail = frame.sample(Box(0, 0, frame.width, frame.height), THUMBNAIL_SIZE)
        self.grey = cv2.cvtColor(self.thumbnail, cv2.COLOR_BGR2GRAY)

    @classmethod
    def after(cls, last_grey: np.ndarray, frame: Frame, min_flow_points: int, cut_grey_levels: float) -> AnalysedFrame:
        """The camera's motion is the median optical flow from the last frame's `grey`."""
        analysed = cls(frame)
        moved, found, errors = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
            last_grey, analysed.grey, _POINTS, None, winSize=(16, 16), maxLevel=1, criteria=_STOP
        )
        flows = [row[:3] for row in np.concatenate([moved - _POINTS, errors, found], axis=1).tolist() if row[3]]
        x, y, error = map(median, zip(*flows, strict=True)) if len(flows) >= min_flow_points else (0, 0, np.inf)
        if error < cut_grey_levels:
            analysed.camera = CameraMotion(x * frame.width / THUMBNAIL_SIZE[0], y * frame.height / THUMBNAIL_SIZE[1])
        elif cv2.norm(last_grey, analysed.grey, cv2.NORM_L1) > cut_grey_levels * last_grey.size:
            analysed.camera = CameraMotion(is_cut=True)
        return analysed

    @cached_property
    def colours(self) -> tuple[np.ndarray, np.ndarray]:
        """The thumbnail's share of each colour bin, and each of its pixels' bin."""
        counts = colour_counts(self.thumbnail)
        return counts / counts.sum(), colour_bins(self.thumbnail)
