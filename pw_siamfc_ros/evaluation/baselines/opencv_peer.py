"""OpenCV's trackers, behind our tracker's two methods."""

from __future__ import annotations

import math

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.tracking.result import Result, State


class OpenCvPeer:
    """`cv2.<kind>` with its defaults. It is LOST, on its last box, in a frame where OpenCV reports a failure."""

    def __init__(self, kind: str, **parameters: str) -> None:
        if not hasattr(cv2, f"{kind}_create"):
            raise ValueError(f"OpenCV {cv2.__version__} has no {kind}: it needs opencv-contrib-python 4.9 or later")
        self._create, self._parameters = getattr(cv2, f"{kind}_create"), getattr(cv2, f"{kind}_Params")()
        for name, value in parameters.items():
            setattr(self._parameters, name, value)
        try:
            self._create(self._parameters)
        except cv2.error as error:
            raise ValueError(f"OpenCV's {kind} cannot load {' and '.join(parameters.values())}") from error

    def init(self, image: np.ndarray, box: Box) -> None:
        # A new one each time: KCF keeps parts of its last target.
        self._tracker, self._box = self._create(self._parameters), box
        try:
            self._tracker.init(image, tuple(round(value) for value in box))
        except cv2.error as error:
            raise ValueError(f"OpenCV refuses {box}") from error

    def update(self, image: np.ndarray, *, time_s: float) -> Result:
        try:
            found, box = self._tracker.update(image)
        except cv2.error:  # as when its box has left the frame
            found = False
        if found:
            self._box = Box(*box)
        # Recent versions give every tracker a score, of -1 where it has none.
        score = self._tracker.getTrackingScore() if hasattr(self._tracker, "getTrackingScore") else -1
        return Result(self._box, score if score >= 0 else math.nan, State.TRACKING if found else State.LOST, 0.0)
