"""A second opinion from the first template alone, which cannot have drifted."""

from __future__ import annotations

from itertools import cycle

from pw_siamfc_ros.tracking.belief import MAX_DOUBT, Lead
from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.estimate import share_after
from pw_siamfc_ros.tracking.model import Kernels
from pw_siamfc_ros.tracking.searcher import Searcher

_EVERY_S = 0.29  # every third frame at 10 Hz
_ZOOMS = (1.0, 0.8)  # boxes err by swelling, so look closer as well
_NOTICED, _AGREES, _CORRECTS = 0.13, 0.31, 0.47  # network scores
_SAME_BOX = 0.6  # overlap
_CORRECTING_SHARE = 0.5
_FAMILIARITY_LAG_S = 0.6


def is_due(lead: Lead) -> bool:
    return lead.unreviewed_s >= _EVERY_S and lead.doubt < MAX_DOUBT


class Reviewer:
    def __init__(self, searcher: Searcher, first_kernels: Kernels) -> None:
        self._searcher, self._kernels, self._zooms = searcher, first_kernels, cycle(_ZOOMS)

    def review(self, lead: Lead, own_score: float) -> bool:
        """Update the lead's familiarity, and pull its box towards the first template's. Returns whether they agree."""
        target, box, zoom = lead.estimate, lead.estimate.box, next(self._zooms)
        around = Box.around(target.x, target.y, box.width * zoom, box.height * zoom)
        opinions = [
            (each.score * each.box.intersection(box).area / min(each.box.area, box.area), each.box)
            for each in self._searcher.search(around, self._kernels, _NOTICED)
        ]
        score, seen = max(opinions, default=(0.0, box))
        lead.familiarity += (score - lead.familiarity) * share_after(lead.unreviewed_s, _FAMILIARITY_LAG_S)
        lead.unreviewed_s = 0.0
        if score > _CORRECTS:
            corrected = box.towards(seen, _CORRECTING_SHARE * min(score / own_score, 1))
            (target.x, target.y), target.width, target.height = corrected.centre, corrected.width, corrected.height
        return score > _AGREES and seen.overlap(box) > _SAME_BOX
