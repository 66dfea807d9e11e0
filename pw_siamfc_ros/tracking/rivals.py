"""What tracks know of each other, so that two never end on one object. Pure functions, in log-odds."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pw_siamfc_ros.imaging.box import SAME_OVERLAP, Box
from pw_siamfc_ros.tracking.association import colour_evidence
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.colours import Colours
from pw_siamfc_ros.tracking.motion import Estimate
from pw_siamfc_ros.tracking.tuning import Tuning


class Rival(NamedTuple):
    """A track, as the others see it in one frame."""

    expected: Estimate
    colours: Colours
    sighted: Box | None = None  # once it has had its turn

    def has_sighted(self, box: Box) -> bool:
        return self.sighted is not None and box.overlap(self.sighted) > SAME_OVERLAP

    def touches(self, box: Box, tuning: Tuning) -> bool:
        """Whether `box` may hold its object. Of one that has long been unseen, nothing is known."""
        is_recent = self.expected.unseen_s < tuning.association.probation_s
        return is_recent and box.overlap(self.expected.box) > tuning.rivals.contested_share

    def claim(self, candidate: Candidate, tuning: Tuning) -> float:
        by_colour = colour_evidence(self.colours.similarity(candidate.histogram), tuning.colour)
        return by_colour - self.expected.innovation_cost(candidate.box, tuning.motion)


def is_taken(candidate: Candidate, own: Rival, rivals: Iterable[Rival], tuning: Tuning) -> bool:
    """Where two tracks expect the same object and neither has the better claim, both leave it, and coast past."""
    return any(
        rival.has_sighted(candidate.box)
        or (
            rival.touches(candidate.box, tuning)
            and own.claim(candidate, tuning) - rival.claim(candidate, tuning) < tuning.rivals.lead_log_odds
        )
        for rival in rivals
    )
