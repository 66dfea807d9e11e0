"""Look-alikes that were seen together with the target, and so are not it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.analysed_frame import CameraMotion
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.motion import Estimate
from pw_siamfc_ros.tracking.tuning import Tuning


class _Distractor(NamedTuple):
    estimate: Estimate
    histogram: np.ndarray


class Distractors:
    def __init__(self, tuning: Tuning) -> None:
        self._tuning, self._motion, self._colour_weight = (
            tuning.distractors,
            tuning.motion,
            tuning.appearance.colour_weight,
        )
        self._known: list[_Distractor] = []

    def predict(self, elapsed_s: float, camera: CameraMotion) -> None:
        for index, (estimate, histogram) in enumerate(self._known):
            if estimate.unseen_s < self._tuning.place_life_s:
                self._known[index] = _Distractor(estimate.predicted(elapsed_s, camera, self._motion), histogram)

    def penalty(self, candidate: Candidate, colour_similarity: float, target: Estimate) -> float:
        """Log-odds against a candidate that is nearer to a distractor than to the target, in colour or in place."""
        worst, most = 0.0, self._tuning.penalty_log_odds
        for estimate, histogram in self._known:
            penalty = min(self._colour_weight * (float(histogram @ candidate.histogram) - colour_similarity), most)
            if self._is_at(estimate, candidate) and estimate.distance(candidate.box) < target.distance(candidate.box):
                penalty += most
            worst = max(worst, penalty)
        return worst

    def note(self, candidates: list[Candidate], target: Candidate, camera: CameraMotion) -> bool:
        """Remember the strong candidates that are clear of the target. Returns whether all of them are."""
        rivals = [each for each in candidates if each is not target and each.score > self._tuning.rival_score]
        clear = [rival for rival in rivals if rival.box.overlap(target.box) < self._tuning.touching_overlap]
        for rival in clear:
            self._remember(rival, camera)
        return len(clear) == len(rivals)

    def _remember(self, candidate: Candidate, camera: CameraMotion) -> None:
        estimate = Estimate.at(candidate.box)
        for index, (known, _) in enumerate(self._known):
            if known.unseen_s and self._is_at(known, candidate):
                estimate = self._known.pop(index).estimate.corrected(candidate.box, camera, 1, self._motion)
                break
        self._known.append(_Distractor(estimate, candidate.histogram))
        if len(self._known) > self._tuning.remembered_count:
            del self._known[0]

    def _is_at(self, known: Estimate, candidate: Candidate) -> bool:
        return (
            known.unseen_s < self._tuning.place_life_s and known.distance(candidate.box) < self._tuning.same_place_sizes
        )
