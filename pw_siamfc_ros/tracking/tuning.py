"""Every tuned number of the tracker. `pw-siamfc evaluate --tune GROUP.NAME=VALUE` tries another.

A name ends in its unit: `_s` seconds; `_sizes` sizes of the object; `_score` network scores, where a target typically
has 1; `_log_odds`; `_cost` log-odds for each unit of something; `_rad` radians; `_share` and `_weight` plain factors.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

_MAY_BE_ZERO = ("_log_odds", "_cost", "_share", "weight")


@dataclass(frozen=True)
class CameraTuning:
    flow_grey_levels: float = 12.5  # a patch and its match differ by up to 11 in flight, and by 13 or more in snow
    jump_correlation: float = 0.55  # unrelated pictures seldom reach it
    unmoved_score: float = 0.55  # a target that is this plain where it was overrules a jump
    light_step_share: float = 0.15  # of the contrast; in flight, a frame's light changes by up to about 0.1
    light_lag_s: float = 3.0  # a correction fades as the track learns the new light
    light_held_s: float = 30.0  # a search learns nothing, so it stays; but not for ever, as its errors add up


@dataclass(frozen=True)
class MotionTuning:
    velocity_lag_s: float = 0.25  # evens out the boxes' noise, and still follows a swerve
    velocity_life_s: float = 2.0  # unseen, an object is expected to slow down
    size_share: float = 0.2  # of each sighting; the network's sizes are noisier than its centres
    gap_s: float = 0.5  # sightings further apart say little about velocity and shape
    spread_sizes: float = 0.45  # of the next position, at the least; twice this until the object has moved
    spread_per_s_sizes: float = 1.2  # unseen, an object can go anywhere in time
    jitter_weight: float = 1.5  # recent errors of prediction foretell the next
    distance_cost: float = 2.0  # on a logarithm, since real jumps have long tails
    reshaping_cost: float = 1.5  # shape changes slowly, so another shape is another object
    absence_cost: float = 3.0  # the longer the gap, the likelier a stranger


@dataclass(frozen=True)
class CandidateTuning:
    most: int = 4  # each costs a colour histogram
    least_score: float = 0.05  # a fainter peak is not worth a look
    of_best_share: float = 0.15  # weaker cells only repeat the best one's noise
    same_object_sizes: float = 0.35  # between centres; neighbouring cells see one object
    voting_share: float = 0.75  # of a peak's score; weaker cells tend to take in a neighbour
    still_contrast_share: float = 0.15  # a shift by a fiftieth of the box changes its patch about this much


@dataclass(frozen=True)
class TemplateTuning:
    turn_rad: float = 0.2  # the network bears this much roll
    continuing_score: float = 0.6  # the online filter's; below it, something else has come into the box
    learning_share: float = 0.4  # of a new view, among the recent ones; more learns a box's errors too


@dataclass(frozen=True)
class FilterTuning:
    memory_s: float = 6.0  # outlasts an occlusion
    first_share: float = 0.15  # the one view that is certain is never forgotten
    peak_sizes: float = 0.25  # the width of the score that it is taught
    target_weight: float = 3.0  # a view has few cells of target, and many of ground
    ridge: float = 0.3  # beside features of unit length


@dataclass(frozen=True)
class ColourTuning:
    even_similarity: float = 0.75  # as likely the target as not
    weight: float = 11.0  # look-alikes differ more in colour than in score
    least_log_odds: float = -4.5  # capped, because shade and glare change colour
    forgiven_log_odds: float = 2.0  # in unbroken view, so much change is the light's doing
    most_log_odds: float = 1.5  # capped, because many things share a colour
    surroundings_weight: float = 0.25  # colours that the ground has too say little
    lag_s: float = 0.5  # follows the target into shade


@dataclass(frozen=True)
class AssociationTuning:
    even_score: float = 0.55  # as likely the target as not
    score_weight: float = 2.5  # on the score's logarithm, so that a faint peak is heavily doubted
    learnt_weight: float = 2.0  # the same for the online filter's
    max_doubt_log_odds: float = 6.0  # of an object that could be anything
    confirmed_doubt_log_odds: float = 3.0  # from here, a match is only tentative
    worth_following_log_odds: float = -7.5  # a worse match would only draw the search away
    jump_log_odds: float = 4.5  # past this innovation cost, a candidate starts a new hypothesis
    far_innovation_share: float = 0.1  # however far an object is it can be the target, but the nearer is likelier
    convincing_log_odds: float = -1.3  # a better appearance pays doubt off
    suspicion_weight: float = 0.3  # a worse one adds to it
    probation_s: float = 1.5  # most occlusions are over by then
    probation_log_odds: float = 1.5  # until then, so that the target wins if it comes out
    unseen_cost: float = 0.25  # on the logarithm of the time
    moved_view_cost: float = 0.5  # for a wholly new view; a target is often found again in one
    cut_view_cost: float = 3.0  # for one that did not come about by flying
    chance_weight: float = 0.22  # with the next, fits the published score to the share of boxes on target
    certain_log_odds: float = 2.75  # from here, nearly every box is


@dataclass(frozen=True)
class VerificationTuning:
    every_s: float = 0.39  # every fourth frame at 10 Hz; each costs a search and a template
    closer_zoom: float = 0.8  # boxes err by swelling, so every other look is closer
    correcting_share: float = 0.65  # of the way to its box, as its view is an old one
    lag_s: float = 0.6  # one poor look is no verdict
    familiar_score: float = 0.8  # from here, it holds nothing against a match
    stranger_score: float = 0.6  # assumed of an object that it has not looked at
    unfamiliar_log_odds: float = 2.5  # at most, so that a clear view of a changed target outweighs it


@dataclass(frozen=True)
class RedetectionTuning:
    zoom: float = 1.3  # a wider look covers more, and the network bears it
    rescaled_zoom: float = 2.2  # and its inverse, for a zoom that the picture did not show
    radius_per_s_sizes: float = 1.0  # how far from its prediction the target is likely to get
    first_wait_s: float = 3.0  # unsearched places start out as overdue
    rare_colour_floor: float = 0.002  # of the frame; keeps one stray pixel from drawing the search
    any_colour_odds: float = 0.3  # colours change, so no place is ruled out


@dataclass(frozen=True)
class RivalTuning:
    contested_share: float = 0.2  # of overlap with another track's prediction; from here, it may be that one's object
    lead_log_odds: float = 0.5  # a smaller lead over that track is noise, and would swap the two


@dataclass(frozen=True)
class SnapTuning:
    least_support_score: float = 3.3  # squared, and summed over the looks; 99 real objects in 100 reach it
    fitting_share: float = 0.6  # of overlap; from here, the user's box is as good as the snapper's


@dataclass(frozen=True)
class Tuning:
    camera: CameraTuning = CameraTuning()
    motion: MotionTuning = MotionTuning()
    candidates: CandidateTuning = CandidateTuning()
    template: TemplateTuning = TemplateTuning()
    filter: FilterTuning = FilterTuning()
    colour: ColourTuning = ColourTuning()
    association: AssociationTuning = AssociationTuning()
    verification: VerificationTuning = VerificationTuning()
    redetection: RedetectionTuning = RedetectionTuning()
    rivals: RivalTuning = RivalTuning()
    snap: SnapTuning = SnapTuning()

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
