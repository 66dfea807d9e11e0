"""The model, pointed at the frames of one track.

Until the first frame's view of the target changes, its candidate keeps the box that the user drew. The network would
slowly redraw that to its own taste.
"""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.colour_histogram import PATCH_SIDE, patch_region
from pw_siamfc_ros.imaging.frame import Frame, crop_frame
from pw_siamfc_ros.inference.model import Kernels, Model
from pw_siamfc_ros.tracking.candidates import Candidate, find_candidates
from pw_siamfc_ros.tracking.tuning import Tuning


class Searcher:
    def __init__(self, model: Model, first: AnalysedFrame, box: Box, tuning: Tuning) -> None:
        self._model, self._fill, self._tuning = model, cv2.mean(first.thumbnail)[:3], tuning
        self.first_patch = self._patch(first.frame, box)
        self._still_box: Box | None = box
        contrast = float(np.linalg.norm(self.first_patch - self.first_patch.mean((0, 1))))
        self._still_change = tuning.candidates.still_contrast_share * contrast

    def notice_motion(self, frame: Frame) -> None:
        if self._still_box and cv2.norm(self.first_patch, self._patch(frame, self._still_box)) > self._still_change:
            self._still_box = None

    def template(self, frame: Frame, box: Box) -> Kernels:
        return self._model.template(frame, box, self._fill)

    def search(self, frame: Frame, around: Box, kernels: Kernels, min_score: float) -> list[Candidate]:
        """The candidates whose centres lie in the frame."""
        found = find_candidates(self._model.search(frame, around, kernels, self._fill), around, min_score, self._tuning)
        still, overlap = self._still_box, self._tuning.candidates.still_overlap
        return [
            candidate._replace(box=still) if still and candidate.box.overlap(still) > overlap else candidate
            for candidate in found
            if 0 <= candidate.box.centre[0] <= frame.width and 0 <= candidate.box.centre[1] <= frame.height
        ]

    def _patch(self, frame: Frame, box: Box) -> np.ndarray:
        return crop_frame(frame, patch_region(box), PATCH_SIDE, self._fill)
