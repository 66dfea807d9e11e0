"""The few objects in a search's response that may be the target."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.colour_histogram import PATCH_SIDE, colour_histogram, patch_region
from pw_siamfc_ros.imaging.frame import resample
from pw_siamfc_ros.inference.model import Response
from pw_siamfc_ros.tracking.tuning import CandidateTuning, Tuning

Cell = list[float]  # score, number, x, y, width, height


class Peak(NamedTuple):
    score: float  # 1 is what the network typically gives a target
    box: Box
    cells: list[int]  # that voted on its box


class Candidate(NamedTuple):
    box: Box
    score: float
    learnt_score: float  # the online filter's, on the same scale
    histogram: np.ndarray


def find_peaks(response: Response, tuning: CandidateTuning) -> list[Peak]:
    """Strongest first."""
    peaks, scale, (centre_x, centre_y) = [], response.region.width / len(response.crop), response.region.centre
    for voters in _group_cells(response, tuning):
        scores, cells, *boxes = zip(*voters, strict=True)
        x, y, width, height = (np.dot(boxes, scores) * (scale / sum(scores))).tolist()
        peaks.append(Peak(scores[0], Box.around(centre_x + x, centre_y + y, width, height), list(map(int, cells))))
    return peaks


def describe(peak: Peak, response: Response, learnt_scores: np.ndarray, tuning: Tuning) -> Candidate:
    scale, (x, y, width, height) = len(response.crop) / response.region.width, peak.box
    in_crop = Box(x - response.region.x, y - response.region.y, width, height).scaled(scale, scale)
    patch = resample(response.crop, patch_region(in_crop), (PATCH_SIDE, PATCH_SIDE))
    learnt_score = max(*learnt_scores.take(peak.cells).tolist(), tuning.candidates.least_score)
    return Candidate(peak.box, peak.score, learnt_score, colour_histogram(patch, tuning.colour.surroundings_weight))


def _group_cells(response: Response, tuning: CandidateTuning) -> list[list[Cell]]:
    """For each object, the cells that vote on its box, its peak first."""
    scores, reach = response.scores, tuning.same_object_sizes
    strong = (scores >= max(tuning.least_score, scores[scores.argmax()] * tuning.of_best_share)).nonzero()[0]
    objects: list[list[Cell]] = []
    cells = np.concatenate([scores[None, strong], strong[None], response.boxes.take(strong, 1)]).T.tolist()
    for cell in sorted(cells, reverse=True):
        score, _, x, y, _, _ = cell
        for voters in objects:
            peak, _, peak_x, peak_y, width, height = voters[0]
            if abs(x - peak_x) < reach * width and abs(y - peak_y) < reach * height:
                if score >= peak * tuning.voting_share:
                    voters.append(cell)
                break
        else:
            if len(objects) < tuning.most:
                objects.append([cell])
    return objects
