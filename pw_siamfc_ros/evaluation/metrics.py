"""Delivered and wrong; precision and AUC, by the got10k toolkit's rules and UAV123's. Boxes are (n, 4) arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.box import Box

ERROR_THRESHOLDS_PX = np.arange(51)
OVERLAP_THRESHOLDS = np.linspace(0, 1, 21)
PRECISION_PX = 20
ON_TARGET_OVERLAP = 0.5
DELIVERED_OVERLAP, WRONG_OVERLAP = 0.3, 0.1
TOOLKITS = {
    "got10k": "frames with an absent target are left out",
    "uav123": "frames with an absent target count as hits in precision and as misses in AUC",
}


class Accuracy(NamedTuple):
    precision_curve: np.ndarray  # the share of frames with a centre error of at most each of ERROR_THRESHOLDS_PX
    success_curve: np.ndarray  # the share with an overlap above each of OVERLAP_THRESHOLDS

    @property
    def precision(self) -> float:
        return float(self.precision_curve[PRECISION_PX])

    @property
    def auc(self) -> float:
        return float(self.success_curve.mean())


def overlaps(boxes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Intersection over union, and 0 where either box is NaN."""
    pairs = zip(np.nan_to_num(boxes).tolist(), np.nan_to_num(truth).tolist(), strict=True)
    return np.array([min(Box(*box).overlap(Box(*true)), 1.0) for box, true in pairs])


def centre_errors(boxes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    difference = boxes - truth
    return np.linalg.norm(difference[:, :2] + difference[:, 2:] / 2, axis=1)


def delivery(boxes: np.ndarray, tracking: np.ndarray, truth: np.ndarray) -> dict[str, np.ndarray]:
    """What a controller gets. `delivered` has a flag for each frame with a visible target, and `wrong` for each."""
    overlap, visible = overlaps(boxes, truth), ~np.isnan(truth).any(axis=1)
    delivered, wrong = tracking & (overlap >= DELIVERED_OVERLAP), tracking & (overlap < WRONG_OVERLAP)
    return {"delivered": delivered[visible], "wrong": wrong}


def accuracy(boxes: np.ndarray, truth: np.ndarray) -> Accuracy:
    """As in the got10k toolkit, frames whose truth is NaN are left out. A NaN box on any other frame is a miss."""
    visible = ~np.isnan(truth).any(axis=1)
    boxes, truth = boxes[visible], truth[visible]
    return _curves(centre_errors(boxes, truth), overlaps(boxes, truth))


def uav123_accuracy(boxes: np.ndarray, truth: np.ndarray) -> Accuracy:
    """As in the MATLAB toolkit of UAV123's authors, tracker_benchmark_v1.1, where every frame counts.

    A frame whose truth has a NaN, or any value of 0 or less, is a hit in precision and a miss in success. Where there
    is a truth but no box, the frame before lends its box.
    """
    empty = np.isnan(boxes).all(axis=1) | (boxes[:, 2:] <= 0).any(axis=1)
    lent = empty & ~np.isnan(truth).any(axis=1)
    boxes = boxes[np.maximum.accumulate(np.where(lent, 0, np.arange(len(boxes))))]
    valid = (truth > 0).all(axis=1)
    return _curves(np.where(valid, centre_errors(boxes, truth), -1), np.where(valid, overlaps(boxes, truth), -1))


def _curves(errors: np.ndarray, overlap: np.ndarray) -> Accuracy:
    return Accuracy(
        (errors[:, None] <= ERROR_THRESHOLDS_PX).mean(axis=0), (overlap[:, None] > OVERLAP_THRESHOLDS).mean(axis=0)
    )


def mean_accuracy(of_runs: Iterable[Accuracy]) -> Accuracy:
    """Each run counts the same, however long it is."""
    return Accuracy(*(np.mean(curves, axis=0) for curves in zip(*of_runs, strict=True)))


def share(flags: np.ndarray | list[bool]) -> float | None:
    return float(np.mean(flags)) if len(flags) else None
