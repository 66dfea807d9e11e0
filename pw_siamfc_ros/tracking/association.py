"""Which candidate continues which hypothesis, and with how much doubt. Pure functions, in log-odds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.camera_motion import CameraMotion
from pw_siamfc_ros.tracking.candidates import Candidate
from pw_siamfc_ros.tracking.motion import Estimate
from pw_siamfc_ros.tracking.tuning import AssociationTuning, ColourTuning, Tuning

_REFERENCE_FRAME_S = 0.1
_LEAST_CONFIRMING_FRAMES = 3  # for full doubt, since one frame can fool the network


class Hypothesis(NamedTuple):
    """An object that may be the target."""

    estimate: Estimate
    doubt: float = 0.0  # owed for gaps and jumps
    familiarity: float = 1.0  # the first template's recent scores on it
    unverified_s: float = 0.0


class Match(NamedTuple):
    """A candidate taken as a hypothesis's next sighting."""

    evidence: float
    appearance: float  # the part of the evidence that does not depend on place and shape
    innovation_cost: float
    candidate: Candidate
    hypothesis: Hypothesis


def associate(
    candidates: Sequence[tuple[Candidate, float]], hypotheses: Sequence[Hypothesis], is_unbroken: bool, tuning: Tuning
) -> Match | None:
    """The best pair, if any is worth following. Each candidate comes with the similarity of its colours."""
    best, limits = None, tuning.association
    for candidate, similarity in candidates:
        for hypothesis in hypotheses:
            cost = hypothesis.estimate.innovation_cost(candidate.box, tuning.motion)
            is_near = cost <= limits.jump_log_odds
            familiarity = hypothesis.familiarity if is_near else tuning.verification.stranger_score
            appearance = _appearance(candidate, similarity, familiarity, is_near and is_unbroken, tuning)
            if appearance - min(cost, limits.max_doubt_log_odds) <= limits.worth_following_log_odds:
                continue
            owed = min(cost + hypothesis.doubt, limits.max_doubt_log_odds + cost * limits.far_innovation_share)
            if best is None or appearance - owed > best.evidence:
                best = Match(appearance - owed, appearance, cost, candidate, hypothesis)
    return best


def _appearance(candidate: Candidate, similarity: float, familiarity: float, continues: bool, tuning: Tuning) -> float:
    verification, weights = tuning.verification, tuning.association
    return (
        weights.score_weight * math.log(candidate.score / weights.even_score)
        + weights.learnt_weight * math.log(candidate.learnt_score / weights.even_score)
        + colour_evidence(similarity, tuning.colour, is_forgiving=continues)
        - verification.unfamiliar_log_odds * strangeness(familiarity, tuning)
    )


def colour_evidence(similarity: float, tuning: ColourTuning, *, is_forgiving: bool = False) -> float:
    evidence = tuning.weight * (similarity - tuning.even_similarity)
    if is_forgiving and evidence < 0:
        evidence = min(evidence + tuning.forgiven_log_odds, 0)
    return min(max(evidence, tuning.least_log_odds), tuning.most_log_odds)


def strangeness(familiarity: float, tuning: Tuning) -> float:
    """0 while the first template knows the object, and 1 when it sees nothing there."""
    return max(1 - familiarity / tuning.verification.familiar_score, 0)


def absence_bar(unseen_s: float, view_change: float, was_cut: bool, tuning: AssociationTuning) -> float:
    """How much better a match must look to end an absence. Time and new ground both bring strangers into view."""
    view_cost = tuning.cut_view_cost if was_cut else tuning.moved_view_cost
    return tuning.unseen_cost * math.log1p(unseen_s) + view_cost * min(view_change, 1)


def may_be_a_neighbour(box: Box, target: Estimate, tuning: AssociationTuning) -> bool:
    """A match beside a target that has only just been hidden. It teaches nothing, and the search goes on."""
    return target.unseen_s < tuning.probation_s and not box.intersection(target.box).area > box.area / 4


def chance_on_target(match: Match, bar: float, tuning: AssociationTuning) -> float:
    """That the box overlaps the target by half or more. It falls by a steady factor below `certain_log_odds`."""
    shortfall = tuning.certain_log_odds - (match.evidence - bar)
    return (1 + math.exp(2 * shortfall)) ** (-tuning.chance_weight / 2)


def continue_hypothesis(match: Match, camera: CameraMotion, tuning: Tuning) -> Hypothesis:
    """A gap adds doubt, and a long jump starts afresh."""
    (before, doubt, *verification), box, limits = match.hypothesis, match.candidate.box, tuning.association
    is_jump = match.innovation_cost > limits.jump_log_odds
    if before.missed_s or is_jump:
        doubt = min(doubt + match.innovation_cost, limits.max_doubt_log_odds)
    if is_jump:
        sides = math.sqrt(box.width * before.width), math.sqrt(box.height * before.height)
        return Hypothesis(Estimate(complex(*box.centre), *sides), doubt, tuning.verification.stranger_score, math.inf)
    return Hypothesis(before.corrected(box, camera, tuning.motion), doubt, *verification)


def remaining_doubt(doubt: float, merit: float, elapsed_s: float, tuning: AssociationTuning) -> float:
    """An appearance above the bar pays doubt off. One below it adds less, as an occlusion looks bad too."""
    # Quicker frames repeat each other, but not wholly.
    payment = merit * (1 if merit > 0 else tuning.suspicion_weight) * min(elapsed_s / _REFERENCE_FRAME_S, 1) ** 0.5
    most = tuning.max_doubt_log_odds
    return min(max(doubt - min(payment, most / _LEAST_CONFIRMING_FRAMES), 0), most)
