"""How the whole picture moved, from optical flow on a thumbnail."""

from __future__ import annotations

from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.frame import Frame

THUMBNAIL_SIZE = (128, 72)
_POINTS = np.array([[x, y] for x in (16, 48, 80, 112) for y in (12, 36, 60)], np.float32)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 5, 0.03)
_MIN_POINTS = 3
_NEW_VIEW_LEVELS = 17  # of grey, between a patch and its match; in flight they differ by up to about 13


class Shift(NamedTuple):
    """In frame pixels."""

    x: float = 0.0
    y: float = 0.0
    new_view: bool = False  # the picture does not continue the last one, so positions in it mean little


class CameraMotion:
    def __init__(self, frame: Frame) -> None:
        self._look_at(frame)

    def advance(self, frame: Frame) -> Shift:
        before = self._grey
        self._look_at(frame)
        moved, found, errors = cv2.calcOpticalFlowPyrLK(  # type: ignore[call-overload]
            before, self._grey, _POINTS, None, winSize=(16, 16), maxLevel=1, criteria=_STOP
        )
        flows = [row[:3] for row in np.concatenate([moved - _POINTS, errors, found], axis=1).tolist() if row[3]]
        if len(flows) >= _MIN_POINTS:
            x, y, error = map(median, zip(*flows, strict=True))
            if error < _NEW_VIEW_LEVELS:
                return Shift(x * frame.width / THUMBNAIL_SIZE[0], y * frame.height / THUMBNAIL_SIZE[1])
        return Shift(new_view=cv2.norm(before, self._grey, cv2.NORM_L1) > _NEW_VIEW_LEVELS * before.size)

    def _look_at(self, frame: Frame) -> None:
        self.thumbnail = frame.sample(Box(0, 0, frame.width, frame.height), THUMBNAIL_SIZE)
        self._grey = cv2.cvtColor(self.thumbnail, cv2.COLOR_BGR2GRAY)
