"""A second opinion from the first template alone, which cannot have drifted."""

from __future__ import annotations

from pw_siamfc_ros.tracking.association import Hypothesis
from pw_siamfc_ros.tracking.candidates import Peak
from pw_siamfc_ros.tracking.motion import Estimate, share_after
from pw_siamfc_ros.tracking.tuning import Tuning, VerificationTuning


def is_verification_due(hypothesis: Hypothesis, tuning: Tuning) -> bool:
    is_overdue = hypothesis.unverified_s >= tuning.verification.every_s
    return is_overdue and hypothesis.doubt < tuning.association.max_doubt_log_odds


def verify(hypothesis: Hypothesis, opinions: list[Peak], tuning: VerificationTuning) -> Hypothesis:
    """Pulled towards the first template's `opinions` around it, as far as they are sure."""
    estimate, box = hypothesis.estimate, hypothesis.estimate.box
    covering = (
        (each.score * each.box.intersection(box).area / min(each.box.area, box.area), each.box) for each in opinions
    )
    score, seen = max(covering, default=(0.0, box))
    change = (score - hypothesis.familiarity) * share_after(hypothesis.unverified_s, tuning.lag_s)
    moved = Estimate.at(box.towards(seen, tuning.correcting_share * min(score, 1)))
    estimate = estimate._replace(centre=moved.centre, width=moved.width, height=moved.height)
    return Hypothesis(estimate, hypothesis.doubt, hypothesis.familiarity + change)
