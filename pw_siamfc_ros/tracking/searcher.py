"""The model, pointed at the frames of one track."""

from __future__ import annotations

import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.candidates import Candidate, find_candidates
from pw_siamfc_ros.tracking.frame import Colour, Frame, crop_frame
from pw_siamfc_ros.tracking.model import Kernels, Model
from pw_siamfc_ros.tracking.signature import PATCH_SIDE, patch_region
from pw_siamfc_ros.tracking.standstill import Standstill


class Searcher:
    def __init__(self, model: Model, frame: Frame, box: Box, fill: Colour) -> None:
        self._model, self._frame, self._fill = model, frame, fill
        self._standstill: Standstill | None = Standstill(box, self.patch(box))

    def turn_to(self, frame: Frame) -> None:
        self._frame = frame
        if self._standstill and not self._standstill.lasts(self.patch(self._standstill.box)):
            self._standstill = None

    def patch(self, box: Box) -> np.ndarray:
        return crop_frame(self._frame, patch_region(box), PATCH_SIDE, self._fill)

    def template(self, box: Box) -> Kernels:
        return self._model.template(self._frame, box, self._fill)

    def search(self, around: Box, kernels: Kernels, min_score: float) -> list[Candidate]:
        """The candidates whose centres lie in the frame."""
        found = find_candidates(self._model.search(self._frame, around, kernels, self._fill), around, min_score)
        return [
            self._standstill.hold(candidate) if self._standstill else candidate
            for candidate in found
            if 0 <= candidate.box.centre[0] <= self._frame.width and 0 <= candidate.box.centre[1] <= self._frame.height
        ]
