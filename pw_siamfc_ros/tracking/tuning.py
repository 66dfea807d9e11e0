"""Every tuned number of the tracker. `pw-siamfc evaluate --tune GROUP.NAME=VALUE` tries another.

A name ends in its unit: `_s` seconds; `_sizes` sizes of the object; `_score` network scores, where a target typically
has 1; `_log_odds`; `_cost` log-odds for each unit of something; `_overlap` IoU; `_share` and `_weight` plain factors.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

_MAY_BE_ZERO = ("_log_odds", "_cost", "_share", "_weight", "_overlap", "_count")


@dataclass(frozen=True)
class CameraTuning:
    min_flow_points: int = 3  # of twelve; fewer have no median to trust
    cut_grey_levels: float = 17  # in flight, a patch and its match differ by up to about 13


@dataclass(frozen=True)
class MotionTuning:
    velocity_lag_s: float = 0.25  # evens out the boxes' noise, and still follows a swerve
    velocity_life_s: float = 2.0  # unseen, an object is expected to slow down
    max_gap_s: float = 0.5  # sightings further apart say little about velocity
    jitter_lag_s: float = 0.3  # a bumpy stretch is over soon
    spread_sizes: float = 0.35  # of the next position, at the least
    spread_per_s_sizes: float = 1.2  # unseen, an object can go anywhere in time
    jitter_weight: float = 1.5  # recent errors of prediction foretell the next
    no_velocity_sizes: float = 0.5  # more spread, until the object has been seen to move
    distance_cost: float = 2.0  # on a logarithm, since real jumps have long tails
    reshaping_cost: float = 2.0  # shape changes slowly, so another shape is another object
    reshaping_halved_s: float = 0.5  # after this gap a change of shape costs half
    absence_cost: float = 3.0  # the longer the gap, the likelier a stranger


@dataclass(frozen=True)
class SizeTuning:
    lag_s: float = 0.3  # the network's sizes are noisier than its centres
    rate_power: float = 0.3  # quicker frames repeat each other, but not wholly
    trusted_score: float = 0.84  # a weaker peak's size counts for less
    first_lag_s: float = 10.0  # errors of size add up, so the size is drawn gently to the first
    first_pull_factor: float = 2.0  # at most, so that a target that really grows still can
    usual_lag_s: float = 1.0  # the last boxes before a loss are often of a half-hidden target


@dataclass(frozen=True)
class CandidateTuning:
    most: int = 4  # each costs a colour histogram
    predicted_score: float = 0.03  # at the prediction even a faint peak may be the target
    elsewhere_score: float = 0.13  # anywhere else, fainter ones are not worth a look
    of_best_share: float = 0.15  # weaker cells only repeat the best one's noise
    same_object_sizes: float = 0.35  # between centres; neighbouring cells see one object
    voting_share: float = 0.5  # of a peak's score; the cells above it agree on a steadier box
    reshaping_weight: float = 2.0  # cells that take in a neighbour give a swollen box
    still_contrast_share: float = 0.15  # a shift by a fiftieth of the box changes its patch about this much
    still_overlap: float = 0.5  # with the drawn box, for a candidate to be that object


@dataclass(frozen=True)
class AppearanceTuning:
    even_score: float = 0.42  # as likely the target as not
    score_weight: float = 2.5  # on the score's logarithm, so that a faint peak is heavily doubted
    even_similarity: float = 0.75  # of colours; as likely the target as not
    colour_weight: float = 11.0  # look-alikes differ more in colour than in score
    least_colour_log_odds: float = -4.5  # capped, because shade and glare change colour at once
    most_colour_log_odds: float = 1.5  # capped, because many things share a colour
    surroundings_weight: float = 0.25  # colours that the ground has too say little
    slow_colour_lag_s: float = 2.0  # outlasts a brief occlusion
    quick_colour_lag_s: float = 0.25  # follows the target into shade
    learning_doubt_log_odds: float = 1.0  # below it, even an unconfirmed match teaches the quick colours
    sure_chance: float = 0.65  # a less certain sighting teaches neither template nor distractors
    learning_share: float = 0.4  # of a new view, among the recent ones
    forgetting_share: float = 0.12  # without a new view, the first one takes over again


@dataclass(frozen=True)
class AssociationTuning:
    max_doubt_log_odds: float = 6.0  # of an object that could be anything
    confirmed_doubt_log_odds: float = 3.0  # from here, a match is only tentative
    worth_following_log_odds: float = -6.5  # a worse match would only draw the search away
    usual_innovation_log_odds: float = 1.0  # every true match has about this, so the score forgives it
    tolerated_innovation_log_odds: float = 3.0  # in unbroken view, only more than this adds doubt
    jump_innovation_log_odds: float = 4.5  # past it, the candidate starts a new hypothesis
    far_innovation_share: float = 0.1  # however far an object is it can be the target, but the nearer is likelier
    convincing_log_odds: float = -0.5  # a better appearance pays doubt off
    suspect_log_odds: float = -3.5  # a worse appearance adds to it
    suspicion_weight: float = 0.5  # more slowly, as an occlusion looks bad too
    payment_weight: float = 0.9  # for each frame at 10 Hz
    rate_power: float = 0.5  # quicker frames repeat each other, but not wholly
    min_confirming_frames: int = 3  # for full doubt, since one frame can fool the network
    chance_weight: float = 0.7  # with the next, fits the published score to the share of boxes on target
    chance_log_odds: float = 0.4  # the offset of that fit


@dataclass(frozen=True)
class VerificationTuning:
    every_s: float = 0.29  # every third frame at 10 Hz; each costs a search
    closer_zoom: float = 0.8  # boxes err by swelling, so every other look is closer
    agreeing_score: float = 0.31  # the first template sees the object
    agreeing_overlap: float = 0.6  # and in the same box
    correcting_score: float = 0.47  # it is sure enough to move the box
    correcting_share: float = 0.5  # halfway, as its view is an old one
    lag_s: float = 0.6  # one poor look is no verdict
    familiar_score: float = 0.8  # from here, it holds nothing against a match
    stranger_score: float = 0.6  # assumed of an object that it has not looked at
    least_score: float = 0.1  # bounds what it can hold against one
    score_weight: float = 2.5  # as much as the current template's


@dataclass(frozen=True)
class DistractorTuning:
    remembered_count: int = 6  # each is compared with every candidate
    rival_score: float = 0.25  # a weaker peak would not be taken for the target anyway
    touching_overlap: float = 0.15  # a rival that overlaps more may be part of the target
    place_life_s: float = 1.0  # after that, only its colours tell
    same_place_sizes: float = 0.5  # a distractor's prediction is rough
    penalty_log_odds: float = 3.0  # for each of place and colour


@dataclass(frozen=True)
class RedetectionTuning:
    zoom: float = 1.2  # a wider look covers more, and the network bears it
    reach_sizes: float = 1.0  # from its centre, a search sees this far well
    radius_sizes: float = 1.4  # from its prediction, the target is likely to be this near
    radius_per_s_sizes: float = 1.0  # and further as time passes
    first_wait_s: float = 3.0  # unsearched places start out as overdue
    rare_colour_floor: float = 0.002  # of the frame; keeps one stray pixel from drawing the search
    any_colour_odds: float = 0.3  # colours change, so no place is ruled out


@dataclass(frozen=True)
class Tuning:
    camera: CameraTuning = CameraTuning()
    motion: MotionTuning = MotionTuning()
    size: SizeTuning = SizeTuning()
    candidates: CandidateTuning = CandidateTuning()
    appearance: AppearanceTuning = AppearanceTuning()
    association: AssociationTuning = AssociationTuning()
    verification: VerificationTuning = VerificationTuning()
    distractors: DistractorTuning = DistractorTuning()
    redetection: RedetectionTuning = RedetectionTuning()

    def overridden(self, changes: Mapping[str, float]) -> Tuning:
        """With new values for names such as `motion.velocity_lag_s`. ValueError says what is wrong with one."""
        tuning, groups = self, asdict(self)
        for path, value in changes.items():
            group, _, name = path.partition(".")
            if name not in groups.get(group, ()):
                raise ValueError(f"{path} is not a tuned number: choose from {', '.join(groups.get(group, groups))}")
            is_whole = getattr(self, group).__annotations__[name] == "int"
            is_in_range = (
                value > 0 or (value == 0 and name.endswith(_MAY_BE_ZERO)) or (value < 0 and "log_odds" in name)
            )
            if not is_in_range or (is_whole and value % 1 != 0):
                raise ValueError(f"{path} cannot be {value}: it is {groups[group][name]} by default")
            changed = replace(getattr(tuning, group), **{name: int(value) if is_whole else value})
            tuning = replace(tuning, **{group: changed})
        return tuning
