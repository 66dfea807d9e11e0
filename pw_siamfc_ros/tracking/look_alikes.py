"""Objects that were seen together with the target, and so are not it."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

import numpy as np

from pw_siamfc_ros.tracking.appearance import LIKENESS_WEIGHT
from pw_siamfc_ros.tracking.camera_motion import Shift
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.estimate import Estimate

_REMEMBERED = 6
_RIVAL_SCORE = 0.25
_TOUCHING = 0.15  # overlap
_PLACE_LIFE_S = 1.0  # after that, only its colours tell
_SAME_PLACE = 0.5  # in sizes of the object
_PENALTY = 3.0  # in log-odds, for each of place and colour


@dataclass(slots=True, eq=False)
class _LookAlike:
    estimate: Estimate
    signature: np.ndarray

    def is_at(self, candidate: Candidate) -> bool:
        return self.estimate.unseen_s < _PLACE_LIFE_S and self.estimate.distance(candidate.box) < _SAME_PLACE


class LookAlikes:
    def __init__(self) -> None:
        self._known: deque[_LookAlike] = deque(maxlen=_REMEMBERED)

    def predict(self, elapsed_s: float, camera: Shift) -> None:
        for known in self._known:
            if known.estimate.unseen_s < _PLACE_LIFE_S:
                known.estimate.predict(elapsed_s, camera)

    def penalty(self, candidate: Candidate, likeness: float, target: Estimate) -> float:
        """Log-odds against a candidate that is nearer to a look-alike than to the target, in colour or in place."""
        worst = 0.0
        for known in self._known:
            penalty = min(LIKENESS_WEIGHT * (float(known.signature @ candidate.signature) - likeness), _PENALTY)
            if known.is_at(candidate) and known.estimate.distance(candidate.box) < target.distance(candidate.box):
                penalty += _PENALTY
            worst = max(worst, penalty)
        return worst

    def note(self, candidates: list[Candidate], target: Candidate, camera: Shift) -> bool:
        """Remember the strong candidates that are clear of the target. Returns whether all of them are."""
        rivals = [candidate for candidate in candidates if candidate is not target and candidate.score > _RIVAL_SCORE]
        clear = [rival for rival in rivals if rival.box.overlap(target.box) < _TOUCHING]
        for rival in clear:
            self._remember(rival, camera)
        return len(clear) == len(rivals)

    def _remember(self, candidate: Candidate, camera: Shift) -> None:
        estimate = Estimate.at(candidate.box)
        for known in self._known:
            if known.estimate.unseen_s and known.is_at(candidate):
                estimate = known.estimate.seen_at(candidate.box, camera, size_share=1)
                self._known.remove(known)
                break
        self._known.append(_LookAlike(estimate, candidate.signature))
