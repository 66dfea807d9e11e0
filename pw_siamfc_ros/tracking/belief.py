"""Weighs candidates against what is known of the target, and keeps count of doubt. All in log-odds."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from pw_siamfc_ros.tracking.camera_motion import Shift
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.estimate import Estimate, share_after

MAX_DOUBT = 6.0  # of an object that could be anything
_WORTH_FOLLOWING = -6.5
_USUAL_SURPRISE, _TOLERATED_SURPRISE, _JUMP_SURPRISE = 1.0, 3.0, 4.5
# Looks above the first pay doubt off, and looks below the second add to it.
_CONVINCING, _SUSPECT = -0.5, -3.5
_PAYMENT_PER_FRAME = 0.9  # at 10 Hz
_MIN_CONFIRMING_FRAMES = 3
_SIZE_LAG_S = 0.3
_FULL_SIZE_SCORE = 0.84
_FAMILIAR, _STRANGERS_FAMILIARITY, _LEAST_FAMILIARITY, _FAMILIARITY_WEIGHT = 0.8, 0.6, 0.1, 2.5
_SCORE_SLOPE, _SCORE_OFFSET = 0.7, 0.4


@dataclass(slots=True, eq=False)
class Lead:
    """An object that may be the target."""

    estimate: Estimate
    doubt: float = 0.0
    familiarity: float = 1.0  # the first template's recent scores on it
    unreviewed_s: float = 0.0

    @classmethod
    def stranger(cls, estimate: Estimate, doubt: float) -> Lead:
        return cls(estimate, doubt, _STRANGERS_FAMILIARITY, math.inf)


class Match(NamedTuple):
    """A candidate taken as a lead's next sighting."""

    evidence: float
    looks: float
    surprise: float
    candidate: Candidate
    lead: Lead

    @property
    def score(self) -> float:
        return chance(self.evidence + min(self.surprise, _USUAL_SURPRISE))

    def continued(self, elapsed_s: float, camera: Shift) -> Lead:
        before, box = self.lead.estimate, self.candidate.box
        owed = self.surprise if before.missed_s else max(self.surprise - _TOLERATED_SURPRISE, 0)
        doubt = min(self.lead.doubt + owed, MAX_DOUBT)
        if self.surprise > _JUMP_SURPRISE:
            size = math.sqrt(box.width * before.width), math.sqrt(box.height * before.height)
            return Lead.stranger(Estimate(*box.centre, *size), doubt)
        share = share_after(_in_views(elapsed_s, 0.3) / 10, _SIZE_LAG_S)
        estimate = before.seen_at(box, camera, share * min(self.candidate.score / _FULL_SIZE_SCORE, 1))
        return Lead(estimate, doubt, self.lead.familiarity, self.lead.unreviewed_s)

    def remaining(self, doubt: float, elapsed_s: float) -> float:
        """What is left of `doubt` after this sighting."""
        merit = max(self.looks - _CONVINCING, 0) + min(self.looks - _SUSPECT, 0) / 2
        payment = merit * _PAYMENT_PER_FRAME * _in_views(min(elapsed_s, 0.1), 0.5)
        return min(max(doubt - min(payment, MAX_DOUBT / _MIN_CONFIRMING_FRAMES), 0), MAX_DOUBT)


def best_match(looks: list[tuple[Candidate, float]], leads: list[Lead]) -> Match | None:
    """`looks` holds each candidate with the evidence of its looks."""
    best = None
    for candidate, evidence in looks:
        for lead in leads:
            surprise = lead.estimate.surprise(candidate.box)
            if evidence - min(surprise, MAX_DOUBT) > _WORTH_FOLLOWING:
                familiarity = _STRANGERS_FAMILIARITY if surprise > _JUMP_SURPRISE else lead.familiarity
                known = _FAMILIARITY_WEIGHT * math.log(min(max(familiarity, _LEAST_FAMILIARITY) / _FAMILIAR, 1))
                # However far an object is, it can be the target; but the nearer of two is the likelier.
                total = evidence + known - min(surprise + lead.doubt, MAX_DOUBT + surprise / 10)
                if best is None or total > best.evidence:
                    best = Match(total, evidence + known, surprise, candidate, lead)
    return best


def chance(evidence: float) -> float:
    """That the box overlaps the target by half or more."""
    return 1 / (1 + math.exp(-_SCORE_SLOPE * evidence - _SCORE_OFFSET))


def _in_views(elapsed_s: float, power: float) -> float:
    """A frame's worth, where one at 10 Hz is 1. Quicker frames repeat each other, but not wholly."""
    return (elapsed_s * 10) ** power
