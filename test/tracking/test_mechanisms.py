"""Each mechanism has a check, which must pass as the tracker is, and fail with the mechanism switched off."""

import math
from statistics import mean

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.imaging.colour_histogram import colour_histogram
from pw_siamfc_ros.inference.model import Response
from pw_siamfc_ros.tracking import Box, Settings, State, Tracker
from pw_siamfc_ros.tracking.appearance import Appearance
from pw_siamfc_ros.tracking.association import Hypothesis, Match, associate, remaining_doubt
from pw_siamfc_ros.tracking.candidates import Candidate, find_candidates
from pw_siamfc_ros.tracking.distractors import Distractors
from pw_siamfc_ros.tracking.motion import Estimate
from pw_siamfc_ros.tracking.tuning import Tuning
from tabletop import HOME, badge, picture, stripes, texture, with_badge

NEVER, AT_ONCE = math.inf, 1e-6
GROUND, WALK = texture(), [with_badge(100 + step) for step in range(10)]
MECHANISMS = []


def switched_off_by(**changes):
    """Settings by name, and tuned numbers as group__name."""

    def register(check):
        MECHANISMS.append(pytest.param(check, changes, id=check.__name__))
        return check

    return register


def play(tracker, frames, box=HOME, fps=30):
    tracker.init(frames[0], box)
    return [tracker.update(frame, index / fps) for index, frame in enumerate(frames[1:], start=1)]


def sightings(results):
    return sum(result.state is State.TRACKING for result in results)


def miss(result, x, y=100):
    return math.dist(result.box.centre, (x + 16, y + 16))


def blend(one, other, share):
    return cv2.addWeighted(one, 1 - share, other, share, 0)


def zoomed(zoom):
    pixels = cv2.resize(badge(), None, fx=zoom, fy=zoom)
    return picture((pixels, 116 - len(pixels) / 2, 116 - len(pixels) / 2))


def morphing(most, count):
    return [picture((blend(badge(), stripes(), min(step / 120, most)), 100 + step % 9, 100)) for step in range(count)]


def candidate(box):
    return Candidate(box, 1.0, np.ones(1))


# Predicting


@switched_off_by(camera__min_flow_points=99, camera__cut_grey_levels=NEVER)
def a_hidden_target_moves_with_the_picture(tracker):
    ground = texture(1, 480, 240)
    seen = [picture((badge(), 100 + step, 100), ground=ground[:, :320]) for step in range(10)]
    assert miss(play(tracker, seen + [ground[:, 6 * step : 6 * step + 320] for step in range(1, 11)])[-1], 59) < 15


@switched_off_by(motion__velocity_life_s=AT_ONCE)
def a_hidden_target_keeps_its_speed(tracker):
    assert miss(play(tracker, [with_badge(100 + 4 * step) for step in range(15)] + [GROUND] * 10)[-1], 196) < 15


@switched_off_by(camera__cut_grey_levels=NEVER)
def after_a_cut_a_twin_in_the_same_place_is_not_believed_at_once(tracker):
    assert not sightings(play(tracker, WALK + [picture((badge(), 110, 100), ground=255 - texture(5))] * 2)[-2:])


@switched_off_by(motion__jitter_weight=0)
def a_shaken_target_is_expected_to_jump(tracker):
    assert (
        mean(each.score for each in play(tracker, [with_badge(100 + 24 * (step % 2)) for step in range(40)])[-10:])
        > 0.8
    )


# Searching


@switched_off_by(searches=0)
def a_target_is_found_again_far_away(tracker):
    assert sightings(play(tracker, WALK + [GROUND] * 5 + [with_badge(270, 20)] * 25)[-5:]) == 5


@switched_off_by(redetection__any_colour_odds=1e6)
def its_colours_draw_the_search(tracker):
    ground = texture(2, 960, 540)[..., [0, 0, 0]]
    seen, back = (
        [picture((badge(), x + step, y), ground=ground) for step in range(10)] for x, y in ((100, 100), (700, 400))
    )
    assert sightings(play(tracker, seen + [ground] * 5 + back)[-3:]) == 3


def voted_width(tuning):
    """Of a peak at the expected size, and a slightly weaker cell beside it at half as much again."""
    boxes = np.array([[0, 0, 40, 40], [4, 0, 60, 60]], float).T
    response = Response(np.array([1, 0.9]), boxes, GROUND[:192, :192], Box(0, 0, 192, 192))
    return find_candidates(response, Box(76, 76, 40, 40), 0.1, tuning)[0].box.width


@switched_off_by(candidates__voting_share=1)
def cells_vote_on_a_box(tracker):
    assert voted_width(tracker.tuning) > 41


@switched_off_by(candidates__reshaping_weight=0)
def a_swollen_vote_counts_for_less(tracker):
    assert voted_width(tracker.tuning) < 44


@switched_off_by(candidates__still_overlap=1)
def a_still_target_keeps_the_box_that_was_drawn(tracker):
    assert play(tracker, [with_badge()] * 40, Box(97, 97, 38, 38))[-1].box == pytest.approx((97, 97, 38, 38))


# Associating


@switched_off_by(motion__distance_cost=0)
def the_nearer_of_two_wins_over_the_better_looking(tracker):
    both = picture((blend(badge(), GROUND[:32, :32], 0.12), 110, 100), (badge(), 110, 134))
    assert miss(play(tracker, WALK + [both] * 3)[-1], 110) < 10


@switched_off_by(motion__reshaping_cost=0)
def the_same_shape_wins_over_the_better_looking(tracker):
    same, tall = candidate(HOME), candidate(Box.around(*HOME.centre, 20, 50))
    assert associate([(tall, 2), (same, 1)], [Hypothesis(Estimate.at(HOME))], tracker.tuning).candidate is same


@switched_off_by(appearance__colour_weight=0)
def the_same_shape_in_other_colours_is_not_believed_at_once(tracker):
    other = badge((30, 200, 30))
    other[(other > 200).all(2)], other[(other == 20).all(2)] = (240, 240, 60), (120, 20, 20)
    assert sightings(play(tracker, WALK + [picture((other, 110, 100))] * 4)[-4:]) <= 1


@switched_off_by(appearance__surroundings_weight=0)
def ground_inside_the_box_says_little(tracker):
    patch = np.full((24, 24, 3), (48, 144, 48), np.uint8)
    bare = colour_histogram(patch, tracker.tuning.appearance.surroundings_weight)
    patch[6:18, 6:12] = 48, 48, 208
    assert colour_histogram(patch, tracker.tuning.appearance.surroundings_weight) @ bare < 0.6


@switched_off_by(distractors__remembered_count=0)
def a_look_alike_is_known_by_its_colours(tracker):
    other = (badge((30, 30, 190)), 134, 100)
    together = [picture((badge(), 100 - step % 2, 100), other) for step in range(20)]
    assert not sightings(play(tracker, together + [GROUND] * 40 + [picture(other)] * 30)[-30:])


@switched_off_by(distractors__place_life_s=AT_ONCE)
def a_twin_is_known_by_its_place(tracker):
    distractors, target, twin = Distractors(tracker.tuning), candidate(HOME), candidate(HOME._replace(x=140))
    distractors.note([target, twin], target, (0, 0))
    distractors.predict(0.1, (0, 0))
    assert [distractors.penalty(each, 1.0, Estimate.at(HOME)) for each in (target, twin)] == [0, 3]


# Deciding


def after_a_gap(tracker, gap, count):
    return play(tracker, WALK + [GROUND] * gap + [with_badge(130, 110)] * count)[-count:]


@switched_off_by(motion__absence_cost=0)
def a_long_absence_must_be_made_up_for(tracker):
    assert not sightings(after_a_gap(tracker, 120, 2))


@switched_off_by(association__confirmed_doubt_log_odds=NEVER)
def a_good_score_alone_does_not_confirm(tracker):
    (result,) = after_a_gap(tracker, 60, 1)
    assert result.score > Settings.resume_score
    assert result.state is not State.TRACKING


@switched_off_by(association__payment_weight=0)
def good_sightings_pay_doubt_off(tracker):
    assert after_a_gap(tracker, 120, 10)[-1].state is State.TRACKING


@switched_off_by(association__suspicion_weight=0)
def bad_sightings_add_doubt(tracker):
    assert remaining_doubt(1, Match(0, -6, 0, None, None), 0.1, tracker.tuning.association) > 1


@switched_off_by(association__min_confirming_frames=1)
def no_single_frame_clears_full_doubt(tracker):
    assert remaining_doubt(6, Match(0, 50, 0, None, None), 0.1, tracker.tuning.association) >= 3


@switched_off_by(verification__score_weight=0)
def a_slow_drift_onto_another_object_is_noticed(tracker):
    assert not sightings(play(tracker, morphing(1, 200))[-100:])


@switched_off_by(verification__correcting_score=NEVER)
def the_first_template_corrects_the_box(tracker):
    assert play(tracker, WALK[:3] + [zoomed(0.7)] * 2, fps=10)[-1].box.width < 26


# Learning


@switched_off_by(appearance__slow_colour_lag_s=NEVER, appearance__quick_colour_lag_s=NEVER)
def a_slow_change_of_colour_is_followed(tracker):
    badges = [blend(badge(), badge((30, 160, 220)), min(step / 80, 1)) for step in range(100)]
    assert (
        sightings(play(tracker, [picture((each, 100 + step % 20, 100)) for step, each in enumerate(badges)])[-20:]) > 15
    )


@switched_off_by(template_update=0.0)
def the_template_learns_a_changed_look(tracker):
    assert mean(result.score for result in play(tracker, morphing(0.55, 120))[-20:]) > 0.78


@switched_off_by(appearance__forgetting_share=0)
def a_view_that_is_not_renewed_is_forgotten(tracker):
    appearance = Appearance([np.zeros(8)], np.ones(1), tracker.tuning.appearance)
    for view in [[np.ones(8)], *[None] * 30]:
        appearance.learn_template(view, 0.5)
    assert appearance.kernels[0].max() < 0.01


@switched_off_by(size__lag_s=AT_ONCE)
def the_size_is_smoothed(tracker):
    widths = [result.box.width for result in play(tracker, [zoomed(1 + 0.2 * (step % 2)) for step in range(30)])]
    assert np.abs(np.diff(widths)).mean() < 2


@switched_off_by(size__first_lag_s=NEVER)
def the_size_leans_towards_the_first(tracker):
    assert play(tracker, [zoomed(min(1 + step / 40, 2)) for step in range(60)], fps=2)[-1].box.width < 58.5


@switched_off_by(size__usual_lag_s=AT_ONCE)
def a_target_that_slid_behind_something_gets_its_size_back(tracker):
    frames = [np.hstack([with_badge(100 + 2 * step)[:, :150], GROUND[:, 150:]]) for step in range(28)]
    assert play(tracker, frames + [GROUND] * 5)[-1].box.width > 26


@pytest.fixture(scope="module")
def tracker():
    return Tracker()


@pytest.mark.parametrize(("check", "off"), MECHANISMS)
def test_a_check_passes_only_with_its_mechanism(tracker, check, off):
    tracker.settings, tracker.tuning = Settings(), Tuning()
    check(tracker)
    tracker.settings = Settings(**{name: value for name, value in off.items() if "__" not in name})
    tracker.tuning = Tuning().overridden(
        {name.replace("__", "."): value for name, value in off.items() if "__" in name}
    )
    with pytest.raises(AssertionError):
        check(tracker)
