"""Which candidate continues which hypothesis, and with how much doubt. Pure functions, in log-odds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from pw_siamfc_ros.imaging.analysed_frame import CameraMotion
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.motion import Estimate, share_after
from pw_siamfc_ros.tracking.tuning import AssociationTuning, Tuning

_REFERENCE_FRAME_S = 0.1


class Hypothesis(NamedTuple):
    """An object that may be the target."""

    estimate: Estimate
    doubt: float = 0.0  # owed for gaps and jumps
    verified_score: float = 1.0  # the first template's recent scores on it
    unverified_s: float = 0.0

    @classmethod
    def stranger(cls, estimate: Estimate, doubt: float, tuning: Tuning) -> Hypothesis:
        return cls(estimate, doubt, tuning.verification.stranger_score, math.inf)


class Match(NamedTuple):
    """A candidate taken as a hypothesis's next sighting."""

    evidence: float
    appearance: float  # the part of the evidence that does not depend on place and shape
    innovation_cost: float
    candidate: Candidate
    hypothesis: Hypothesis


def associate(
    candidates: Sequence[tuple[Candidate, float]], hypotheses: Sequence[Hypothesis], tuning: Tuning
) -> Match | None:
    """The best pair, if any is worth following. Each candidate comes with the evidence of its appearance."""
    best, limits, verifying = None, tuning.association, tuning.verification
    for candidate, appearance in candidates:
        for hypothesis in hypotheses:
            cost = hypothesis.estimate.innovation_cost(candidate.box, tuning.motion)
            if appearance - min(cost, limits.max_doubt_log_odds) <= limits.worth_following_log_odds:
                continue
            score = verifying.stranger_score if cost > limits.jump_innovation_log_odds else hypothesis.verified_score
            familiarity = min(max(score, verifying.least_score) / verifying.familiar_score, 1)
            verified = appearance + verifying.score_weight * math.log(familiarity)
            owed = min(cost + hypothesis.doubt, limits.max_doubt_log_odds + cost * limits.far_innovation_share)
            if best is None or verified - owed > best.evidence:
                best = Match(verified - owed, verified, cost, candidate, hypothesis)
    return best


def chance_on_target(match: Match, tuning: AssociationTuning) -> float:
    """That the box overlaps the target by half or more."""
    evidence = match.evidence + min(match.innovation_cost, tuning.usual_innovation_log_odds)
    return 1 / (1 + math.exp(-tuning.chance_weight * evidence - tuning.chance_log_odds))


def continue_hypothesis(match: Match, elapsed_s: float, camera: CameraMotion, tuning: Tuning) -> Hypothesis:
    """A gap or a jump adds doubt, and a long jump starts afresh."""
    before, box, cost, limits = (
        match.hypothesis.estimate,
        match.candidate.box,
        match.innovation_cost,
        tuning.association,
    )
    owed = cost if before.missed_s else max(cost - limits.tolerated_innovation_log_odds, 0)
    doubt = min(match.hypothesis.doubt + owed, limits.max_doubt_log_odds)
    if cost > limits.jump_innovation_log_odds:
        size = math.sqrt(box.width * before.width), math.sqrt(box.height * before.height)
        return Hypothesis.stranger(Estimate(*box.centre, *size), doubt, tuning)
    share = share_after(_frames_worth(elapsed_s, tuning.size.rate_power) * _REFERENCE_FRAME_S, tuning.size.lag_s)
    share *= min(match.candidate.score / tuning.size.trusted_score, 1)
    return Hypothesis(before.corrected(box, camera, share, tuning.motion), doubt, *match.hypothesis[2:])


def remaining_doubt(doubt: float, match: Match, elapsed_s: float, tuning: AssociationTuning) -> float:
    """A convincing appearance pays doubt off, and a suspect one adds to it."""
    merit = max(match.appearance - tuning.convincing_log_odds, 0)
    merit += min(match.appearance - tuning.suspect_log_odds, 0) * tuning.suspicion_weight
    payment = merit * tuning.payment_weight * _frames_worth(min(elapsed_s, _REFERENCE_FRAME_S), tuning.rate_power)
    most = tuning.max_doubt_log_odds
    return min(max(doubt - min(payment, most / tuning.min_confirming_frames), 0), most)


def _frames_worth(elapsed_s: float, power: float) -> float:
    return (elapsed_s / _REFERENCE_FRAME_S) ** power
