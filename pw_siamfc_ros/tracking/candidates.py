"""The few objects in a search's response that may be the target."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.colour_histogram import PATCH_SIDE, colour_histogram, patch_region
from pw_siamfc_ros.imaging.frame import resample
from pw_siamfc_ros.inference.model import Response
from pw_siamfc_ros.tracking.motion import reshaping
from pw_siamfc_ros.tracking.tuning import CandidateTuning, Tuning

Cell = list[float]  # score, x, y, width, height


class Candidate(NamedTuple):
    box: Box
    score: float  # 1 is what the network typically gives a target
    histogram: np.ndarray


def find_candidates(response: Response, expected: Box, min_score: float, tuning: Tuning) -> list[Candidate]:
    """Strongest first. Cells that agree with the size of `expected` have more say in a box."""
    scale = response.region.width / len(response.crop)  # frame pixels in a crop pixel
    candidates, middle, (centre_x, centre_y) = [], len(response.crop) / 2, response.region.centre
    for voters in _group_cells(response, min_score, tuning.candidates):
        x, y, width, height = _vote(voters, expected.width / scale, expected.height / scale, tuning.candidates)
        in_crop = Box.around(middle + x, middle + y, width, height)
        patch = resample(response.crop, patch_region(in_crop), (PATCH_SIDE, PATCH_SIDE))
        box = Box.around(centre_x + x * scale, centre_y + y * scale, width * scale, height * scale)
        candidates.append(Candidate(box, voters[0][0], colour_histogram(patch, tuning.appearance.surroundings_weight)))
    return candidates


def _group_cells(response: Response, min_score: float, tuning: CandidateTuning) -> list[list[Cell]]:
    """For each object, the cells that vote on its box, its peak first."""
    scores, reach = response.scores, tuning.same_object_sizes
    strong = (scores >= max(min_score, scores[scores.argmax()] * tuning.of_best_share)).nonzero()[0]
    objects: list[list[Cell]] = []
    for cell in sorted(np.concatenate([scores[None], response.boxes]).take(strong, 1).T.tolist(), reverse=True):
        score, x, y, _, _ = cell
        for voters in objects:
            peak, peak_x, peak_y, width, height = voters[0]
            if abs(x - peak_x) < reach * width and abs(y - peak_y) < reach * height:
                if score >= peak * tuning.voting_share:
                    voters.append(cell)
                break
        else:
            if len(objects) < tuning.most:
                objects.append([cell])
    return objects


def _vote(voters: list[Cell], usual_width: float, usual_height: float, tuning: CandidateTuning) -> list[float]:
    total = sum_x = sum_y = sum_width = sum_height = 0.0
    for score, x, y, width, height in voters:
        weight = (
            score * score * math.exp(-tuning.reshaping_weight * reshaping(usual_width, usual_height, width, height))
        )
        total += weight
        sum_x += weight * x
        sum_y += weight * y
        sum_width += weight * width
        sum_height += weight * height
    return [sum_x / total, sum_y / total, sum_width / total, sum_height / total]
