"""Whether a tracker's state and score can be believed. Frames are pooled over runs, without each run's first."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.evaluation.metrics import ON_TARGET_OVERLAP, overlaps, share
from pw_siamfc_ros.evaluation.runs import Run

SCORE_EDGES = np.arange(11) / 10


class ScoreBin(NamedTuple):
    low: float
    high: float
    frames: int
    mean_score: float
    on_target: float  # the share that overlaps the truth by ON_TARGET_OVERLAP or more


class Trust(NamedTuple):
    wrong_while_tracking: float | None  # of TRACKING frames, those with no overlap or an absent target
    tracking_while_visible: float | None  # of frames with a visible target, those that are TRACKING
    calibration_error: float | None  # the mean, over frames, of their bin's gap between score and share on target
    calibration: list[ScoreBin]


def trust(runs: Iterable[Run], truths: Iterable[np.ndarray]) -> Trust:
    columns = [
        (overlaps(run.boxes, truth), ~np.isnan(truth[:, 0]), run.tracking, run.scores)
        for run, truth in zip(runs, truths, strict=True)
    ]
    overlap, visible, tracking, scores = (
        np.concatenate([of_run[1:] for of_run in column]) for column in zip(*columns, strict=True)
    )
    bins = calibration(scores, overlap >= ON_TARGET_OVERLAP)
    gaps = [abs(one.mean_score - one.on_target) for one in bins]
    error = float(np.average(gaps, weights=[one.frames for one in bins])) if bins else None
    return Trust(share(overlap[tracking] == 0), share(tracking[visible]), error, bins)


def calibration(scores: np.ndarray, on_target: np.ndarray) -> list[ScoreBin]:
    """The bins that hold any frame. NaN scores are left out."""
    bins = []
    for low, high in pairwise(SCORE_EDGES.tolist()):
        inside = (scores >= low) & ((scores < high) | (high == 1))
        if count := int(inside.sum()):
            bins.append(ScoreBin(low, high, count, float(scores[inside].mean()), float(on_target[inside].mean())))
    return bins
