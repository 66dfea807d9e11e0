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
_CONVINCING, _SUSPECT = 0.8, -2.0
_PAYMENT_PER_FRAME = 0.9  # at 10 Hz
_MIN_CONFIRMING_FRAMES = 3
_SIZE_LAG_S = 0.3
_FULL_SIZE_SCORE = 0.84
_SCORE_SLOPE, _SCORE_OFFSET = 0.55, 0.6


@dataclass(slots=True, eq=False)
class Lead:
    """An object that may be the target."""

    estimate: Estimate
    doubt: float = 0.0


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
        if self.surprise > _JUMP_SURPRISE:
            estimate = Estimate(*box.centre, math.sqrt(box.width * before.width), math.sqrt(box.height * before.height))
        else:
            share = share_after(_in_views(elapsed_s, 0.3) / 10, _SIZE_LAG_S)
            estimate = before.seen_at(box, camera, share * min(self.candidate.score / _FULL_SIZE_SCORE, 1))
        owed = self.surprise if before.missed_s else max(self.surprise - _TOLERATED_SURPRISE, 0)
        return Lead(estimate, min(self.lead.doubt + owed, MAX_DOUBT))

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
                # However far an object is, it can be the target; but the nearer of two is the likelier.
                total = evidence - min(surprise + lead.doubt, MAX_DOUBT + surprise / 10)
                if best is None or total > best.evidence:
                    best = Match(total, evidence, surprise, candidate, lead)
    return best


def chance(evidence: float) -> float:
    """That the box overlaps the target by half or more."""
    return 1 / (1 + math.exp(-_SCORE_SLOPE * evidence - _SCORE_OFFSET))


def _in_views(elapsed_s: float, power: float) -> float:
    """A frame's worth, where one at 10 Hz is 1. Quicker frames repeat each other, but not wholly."""
    return (elapsed_s * 10) ** power
