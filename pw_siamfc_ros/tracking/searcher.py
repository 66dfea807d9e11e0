"""The model and the online filter, pointed at the frames of one track.

Until the first frame's view of the target changes, its candidate keeps the box that the user drew. The network would
slowly redraw that to its own taste.
"""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import SAME_OVERLAP, Box
from pw_siamfc_ros.imaging.colour_histogram import PATCH_SIDE, patch_region
from pw_siamfc_ros.imaging.frame import Colour, Frame, crop_frame
from pw_siamfc_ros.inference.model import Kernels, Model, Response
from pw_siamfc_ros.tracking.candidates import Candidate, Peak, describe, find_peaks
from pw_siamfc_ros.tracking.online_filter import OnlineFilter
from pw_siamfc_ros.tracking.tuning import Tuning


class Searcher:
    def __init__(self, model: Model, frame: Frame, box: Box, kernels: Kernels, fill: Colour, tuning: Tuning) -> None:
        self._model, self._fill, self._tuning = model, fill, tuning
        self.first_patch = self._patch(frame, box)
        self._still_box: Box | None = box
        contrast = float(np.linalg.norm(self.first_patch - self.first_patch.mean((0, 1))))
        self._still_change = tuning.candidates.still_contrast_share * contrast
        first = model.search(frame, box, kernels, fill)
        self._filter = OnlineFilter(model.geometry, first, box, tuning.filter) if len(first.features) else None

    def notice_motion(self, frame: Frame) -> None:
        if self._still_box and cv2.norm(self.first_patch, self._patch(frame, self._still_box)) > self._still_change:
            self._still_box = None

    def search(self, frame: Frame, around: Box, kernels: Kernels) -> tuple[list[Candidate], Response]:
        peaks, response = self.look(frame, around, kernels)
        learnt_scores = self._filter.scores(response) if self._filter else response.scores
        return [describe(peak, response, learnt_scores, self._tuning) for peak in peaks], response

    def look(self, frame: Frame, around: Box, kernels: Kernels) -> tuple[list[Peak], Response]:
        """The network's view alone, of what has its centre in the frame."""
        response, still = self._model.search(frame, around, kernels, self._fill), self._still_box
        peaks = [
            peak._replace(box=still) if still and peak.box.overlap(still) > SAME_OVERLAP else peak
            for peak in find_peaks(response, self._tuning.candidates)
            if Box(0, 0, frame.width, frame.height).holds(*peak.box.centre)
        ]
        return peaks, response

    def learn(self, response: Response, box: Box, elapsed_s: float) -> None:
        if self._filter:
            self._filter.learn(response, box, elapsed_s)

    def _patch(self, frame: Frame, box: Box) -> np.ndarray:
        return crop_frame(frame, patch_region(box), PATCH_SIDE, self._fill)
