"""What the target looks like: as it was picked, and as it has become."""

from __future__ import annotations

import math

import cv2
import numpy as np

from pw_siamfc_ros.imaging.colour_histogram import unit
from pw_siamfc_ros.inference.model import Kernels
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.motion import share_after
from pw_siamfc_ros.tracking.tuning import AppearanceTuning

_FIRST, _SLOW, _QUICK = range(3)


class Appearance:
    def __init__(self, kernels: Kernels, histogram: np.ndarray, tuning: AppearanceTuning) -> None:
        self.first_kernels = self.kernels = self._recent_kernels = kernels
        self._histograms, self._tuning = np.stack([histogram] * 3), tuning

    def colour_similarity(self, candidate: Candidate) -> float:
        """From 0 to 1."""
        return max((self._histograms @ candidate.histogram).tolist())

    def evidence(self, score: float, colour_similarity: float) -> float:
        """The log-odds that a candidate is the target."""
        tuning = self._tuning
        colour = tuning.colour_weight * (colour_similarity - tuning.even_similarity)
        colour = min(max(colour, tuning.least_colour_log_odds), tuning.most_colour_log_odds)
        return tuning.score_weight * math.log(score / tuning.even_score) + colour

    def colour_shares(self) -> np.ndarray:
        return np.square(self._histograms[:_QUICK]).mean(0)

    def learn_colours(self, candidate: Candidate, elapsed_s: float, *, sure: bool) -> None:
        for row in (_SLOW, _QUICK) if sure else (_QUICK,):
            lag_s = self._tuning.slow_colour_lag_s if row == _SLOW else self._tuning.quick_colour_lag_s
            self._histograms[row] = unit(
                _blend(self._histograms[row], candidate.histogram, share_after(elapsed_s, lag_s))
            )

    def learn_template(self, kernels: Kernels | None, recent_share: float) -> None:
        """Take in a new view or, given none, fall back a little towards the first."""
        first, share = self.first_kernels, self._tuning.learning_share if kernels else self._tuning.forgetting_share
        self._recent_kernels = [
            _blend(*pair, share) for pair in zip(self._recent_kernels, kernels or first, strict=True)
        ]
        self.kernels = [_blend(*pair, recent_share) for pair in zip(first, self._recent_kernels, strict=True)]


def _blend(old: np.ndarray, new: np.ndarray, share: float) -> np.ndarray:
    return cv2.addWeighted(old.ravel(), 1 - share, new.ravel(), share, 0).reshape(old.shape)
