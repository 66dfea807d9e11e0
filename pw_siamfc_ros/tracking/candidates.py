"""The few objects in a search's response that may be the target."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.frame import resample
from pw_siamfc_ros.tracking.model import Response
from pw_siamfc_ros.tracking.signature import PATCH_SIDE, patch_region, signature

_MAX_CANDIDATES = 4
_SHARE_OF_BEST = 0.15  # weaker cells are not worth a look
_SAME_OBJECT = 0.35  # of a box's size, between centres
_VOTING_SHARE = 0.5  # of a peak's score
_SHAPE_DISTRUST = 2.0


class Candidate(NamedTuple):
    box: Box
    score: float  # 1 is what the network typically gives a target
    signature: np.ndarray


def find_candidates(response: Response, expected: Box, min_score: float) -> list[Candidate]:
    """Strongest first. Cells that agree with the size of `expected` have more say in a box."""
    scores, scale = response.scores, response.scale
    cells = (scores >= max(min_score, scores[scores.argmax()] * _SHARE_OF_BEST)).nonzero()[0]
    objects: list[list[list[float]]] = []  # for each, the cells that vote on its box
    for cell in sorted(np.concatenate([scores[None], response.boxes]).take(cells, 1).T.tolist(), reverse=True):
        score, x, y, _, _ = cell
        for voters in objects:
            peak, peak_x, peak_y, width, height = voters[0]
            if abs(x - peak_x) < _SAME_OBJECT * width and abs(y - peak_y) < _SAME_OBJECT * height:
                if score >= peak * _VOTING_SHARE:
                    voters.append(cell)
                break
        else:
            if len(objects) < _MAX_CANDIDATES:
                objects.append([cell])

    candidates, middle, (centre_x, centre_y) = [], len(response.crop) / 2, response.region.centre
    for voters in objects:
        x, y, width, height = _vote(voters, expected.width / scale, expected.height / scale)
        in_crop = Box.around(middle + x, middle + y, width, height)
        patch = resample(response.crop, patch_region(in_crop), (PATCH_SIDE, PATCH_SIDE))
        box = Box.around(centre_x + x * scale, centre_y + y * scale, width * scale, height * scale)
        candidates.append(Candidate(box, voters[0][0], signature(patch)))
    return candidates


def reshaping(width: float, height: float, to_width: float, to_height: float) -> float:
    """0 for the same size, and 0.69 for each side that doubles or halves."""
    return abs(math.log(to_width / width)) + abs(math.log(to_height / height))


def _vote(voters: list[list[float]], usual_width: float, usual_height: float) -> tuple[float, float, float, float]:
    total = sum_x = sum_y = sum_width = sum_height = 0.0
    for score, x, y, width, height in voters:
        weight = score * score * math.exp(-_SHAPE_DISTRUST * reshaping(usual_width, usual_height, width, height))
        total += weight
        sum_x += weight * x
        sum_y += weight * y
        sum_width += weight * width
        sum_height += weight * height
    return sum_x / total, sum_y / total, sum_width / total, sum_height / total
