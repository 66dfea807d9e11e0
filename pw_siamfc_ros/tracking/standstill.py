"""Keeps the box as the user drew it until something moves. The network would slowly redraw it to its own taste."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.candidates import Candidate

_MAX_CHANGE = 0.15  # of the patch's contrast; a shift by a fiftieth of the box does about that
_SAME_OBJECT = 0.5  # overlap


class Standstill:
    def __init__(self, box: Box, patch: np.ndarray) -> None:
        self.box, self._patch = box, patch
        self._tolerance = _MAX_CHANGE * float(np.linalg.norm(patch - patch.mean((0, 1))))

    def lasts(self, patch: np.ndarray) -> bool:
        """`patch` shows the same place in a later frame."""
        return cv2.norm(self._patch, patch) <= self._tolerance

    def hold(self, candidate: Candidate) -> Candidate:
        return candidate._replace(box=self.box) if candidate.box.overlap(self.box) > _SAME_OBJECT else candidate
