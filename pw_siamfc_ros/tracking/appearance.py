"""What the target looks like: as it was picked, and as it has become."""

from __future__ import annotations

import math

import cv2
import numpy as np

from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.estimate import share_after
from pw_siamfc_ros.tracking.model import Kernels
from pw_siamfc_ros.tracking.signature import unit

_FIRST, _SLOW, _QUICK = range(3)
_COLOUR_LAGS_S = {_SLOW: 2.0, _QUICK: 0.25}
_LEARNING_SHARE, _FORGETTING_SHARE = 0.4, 0.12
# Log-odds that a candidate is the target. Colour is capped, because shade and glare change it at once.
_EVEN_SCORE, _SCORE_WEIGHT = 0.42, 2.5
_EVEN_LIKENESS, LIKENESS_WEIGHT, _COLOUR_RANGE = 0.75, 11.0, (-4.5, 1.5)


class Appearance:
    def __init__(self, kernels: Kernels, signature: np.ndarray) -> None:
        self._first_kernels = self.kernels = self._recent_kernels = kernels
        self._signatures = np.stack([signature] * 3)

    def likeness(self, candidate: Candidate) -> float:
        """Of its colours, from 0 to 1."""
        return max((self._signatures @ candidate.signature).tolist())

    def colour_shares(self) -> np.ndarray:
        return np.square(self._signatures[:_QUICK]).mean(0)

    def learn_colours(self, candidate: Candidate, elapsed_s: float, *, sure: bool) -> None:
        for row in (_SLOW, _QUICK) if sure else (_QUICK,):
            share = share_after(elapsed_s, _COLOUR_LAGS_S[row])
            self._signatures[row] = unit(_blend(self._signatures[row], candidate.signature, share))

    def learn_template(self, kernels: Kernels | None, recent_share: float) -> None:
        """Take in a new view or, given none, fall back a little towards the first."""
        towards, share = (kernels, _LEARNING_SHARE) if kernels else (self._first_kernels, _FORGETTING_SHARE)
        self._recent_kernels = [_blend(*pair, share) for pair in zip(self._recent_kernels, towards, strict=True)]
        self.kernels = [
            _blend(*pair, recent_share) for pair in zip(self._first_kernels, self._recent_kernels, strict=True)
        ]


def evidence_of_looks(score: float, likeness: float) -> float:
    """The log-odds that a candidate is the target."""
    colour = min(max(LIKENESS_WEIGHT * (likeness - _EVEN_LIKENESS), _COLOUR_RANGE[0]), _COLOUR_RANGE[1])
    return _SCORE_WEIGHT * math.log(score / _EVEN_SCORE) + colour


def _blend(old: np.ndarray, new: np.ndarray, share: float) -> np.ndarray:
    return cv2.addWeighted(old.ravel(), 1 - share, new.ravel(), share, 0).reshape(old.shape)
