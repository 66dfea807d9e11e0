"""Each mechanism has a check, which must pass as the tracker is, and fail with the mechanism switched off."""

import math
from statistics import mean

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.imaging.colour_histogram import colour_histogram
from pw_siamfc_ros.inference.model import Response
from pw_siamfc_ros.tracking import Box, Settings, State, Tracker
from pw_siamfc_ros.tracking.association import Hypothesis, absence_bar, associate, remaining_doubt
from pw_siamfc_ros.tracking.candidates import Candidate, find_peaks
from pw_siamfc_ros.tracking.motion import Estimate
from pw_siamfc_ros.tracking.tuning import Tuning
from tabletop import HOME, badge, blend, land, picture, stripes, texture, turned, with_badge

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


def zoomed(zoom):
    pixels = cv2.resize(badge(), None, fx=zoom, fy=zoom)
    return picture((pixels, 116 - len(pixels) / 2, 116 - len(pixels) / 2))


def morphing(most, count):
    return [picture((blend(badge(), stripes(), min(step / 120, most)), 100 + step % 9, 100)) for step in range(count)]


def candidate(box, score):
    return Candidate(box, score, score, np.ones(1))


# Seeing through the camera


def after_ten(change, count=10):
    frames = [picture((badge(), 124 + step % 5, 104), ground=land()) for step in range(10 + count)]
    return frames[:10] + [change(frame) for frame in frames[10:]]


CENTRAL = Box(124, 104, 32, 32)


@switched_off_by(camera__light_step_share=NEVER)
def a_step_in_light_is_undone(tracker):
    dimmed = after_ten(lambda frame: frame // 4)
    assert sightings(play(tracker, dimmed[:10] + [land() // 4] * 5 + dimmed[10:], CENTRAL)[-5:]) == 5


@switched_off_by(camera__light_lag_s=NEVER)
def sixteen_bit_levels_follow_a_slow_drift(tracker):
    frames = [7000 + 2 * step + frame[..., 2].astype(np.uint16) for step, frame in enumerate(after_ten(np.copy, 290))]
    assert sightings(play(tracker, frames, CENTRAL, fps=10)) == 299


@switched_off_by(camera__jump_correlation=NEVER)
def a_step_in_zoom_is_measured(tracker):
    assert play(tracker, after_ten(lambda frame: turned(frame, 0, 2.5), 1), CENTRAL)[-1].box.width > 65


@switched_off_by(camera__unmoved_score=NEVER)
def a_target_that_keeps_its_size_overrules_a_step_in_zoom(tracker):
    frames = [*after_ten(np.copy, 0), picture((badge(), 128, 104), ground=turned(land(), 0, 2.5))]
    assert play(tracker, frames, CENTRAL)[-1].box.width < 40


@switched_off_by(camera__light_held_s=AT_ONCE)
def a_step_in_light_stays_undone_through_a_long_absence(tracker):
    dimmed = after_ten(lambda frame: frame // 3)
    frames = dimmed[:10] + [land() // 3] * 80 + dimmed[10:]
    assert sightings(play(tracker, frames, CENTRAL, fps=10)[-5:]) == 5


@switched_off_by(template__turn_rad=NEVER)
def the_templates_turn_with_the_picture(tracker):
    long = picture((cv2.resize(badge(), (56, 20)), 132, 110), ground=land())
    assert play(tracker, [long] * 3 + [turned(long, 90)], Box(132, 110, 56, 20))[-1].score > 0.9


# Predicting


@switched_off_by(camera__flow_grey_levels=AT_ONCE, camera__jump_correlation=AT_ONCE)
def a_hidden_target_moves_with_the_picture(tracker):
    ground = texture(1, 480, 240)
    seen = [picture((badge(), 100 + step, 100), ground=ground[:, :320]) for step in range(10)]
    assert miss(play(tracker, seen + [ground[:, 6 * step : 6 * step + 320] for step in range(1, 11)])[-1], 59) < 15


@switched_off_by(motion__velocity_life_s=AT_ONCE)
def a_hidden_target_keeps_its_speed(tracker):
    assert miss(play(tracker, [with_badge(100 + 4 * step) for step in range(15)] + [GROUND] * 10)[-1], 196) < 15


@switched_off_by(camera__flow_grey_levels=NEVER)
def after_a_cut_a_twin_in_the_same_place_is_doubted(tracker):
    seen = [picture((badge(), 100 + step, 100), ground=land()) for step in range(10)]
    assert play(tracker, [*seen, picture((badge(), 110, 100), ground=land(5))])[-1].score < 0.8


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


@switched_off_by(redetection__rescaled_zoom=1)
def a_target_is_found_again_at_another_size(tracker):
    assert sightings(play(tracker, WALK + [GROUND] * 5 + [zoomed(0.4)] * 20)[-10:]) == 10


def voted_width(tuning):
    """Of a peak at the expected size, and a slightly weaker cell beside it at half as much again."""
    boxes = np.array([[0, 0, 40, 40], [4, 0, 60, 60]], float).T
    response = Response(np.array([1, 0.9]), boxes, GROUND[:192, :192], Box(0, 0, 192, 192), None)
    return find_peaks(response, tuning.candidates)[0].box.width


@switched_off_by(candidates__voting_share=1)
def cells_vote_on_a_box(tracker):
    assert voted_width(tracker.tuning) > 41


@switched_off_by(candidates__still_contrast_share=AT_ONCE)
def a_still_target_keeps_the_box_that_was_drawn(tracker):
    assert play(tracker, [with_badge() + step % 2 for step in range(40)], Box(97, 97, 38, 38))[-1].box == pytest.approx(
        (97, 97, 38, 38)
    )


# Associating


@switched_off_by(motion__distance_cost=0)
def the_nearer_of_two_wins_over_the_better_looking(tracker):
    near, far = candidate(HOME, 0.8), candidate(HOME._replace(x=140), 1)
    assert associate([(far, 1), (near, 1)], [Hypothesis(Estimate.at(HOME))], True, tracker.tuning).candidate is near


@switched_off_by(motion__reshaping_cost=0)
def the_same_shape_wins_over_the_better_looking(tracker):
    same, tall = candidate(HOME, 0.8), candidate(Box.around(*HOME.centre, 20, 50), 1)
    assert associate([(tall, 1), (same, 1)], [Hypothesis(Estimate.at(HOME))], True, tracker.tuning).candidate is same


@switched_off_by(colour__weight=0)
def the_same_shape_in_other_colours_does_not_end_an_absence(tracker):
    assert not sightings(play(tracker, WALK + [GROUND] * 3 + [picture((badge((30, 200, 30)), 110, 100))] * 8)[-8:])


@switched_off_by(colour__forgiven_log_odds=0)
def in_unbroken_view_shade_is_forgiven(tracker):
    def appearance(similarity, is_unbroken):
        seen, hypotheses = [(candidate(HOME, 1), similarity)], [Hypothesis(Estimate.at(HOME))]
        return associate(seen, hypotheses, is_unbroken, tracker.tuning).appearance

    assert appearance(0.6, True) == appearance(0.75, True) > appearance(0.6, False)


@switched_off_by(colour__surroundings_weight=0)
def ground_inside_the_box_says_little(tracker):
    patch = np.full((24, 24, 3), (48, 144, 48), np.uint8)
    bare = colour_histogram(patch, tracker.tuning.colour.surroundings_weight)
    patch[6:18, 6:12] = 48, 48, 208
    assert colour_histogram(patch, tracker.tuning.colour.surroundings_weight) @ bare < 0.6


# Deciding


def after_a_gap(tracker, gap, count):
    return play(tracker, WALK + [GROUND] * gap + [with_badge(130, 110)] * count)[-count:]


@switched_off_by(motion__absence_cost=0)
def a_long_absence_must_be_made_up_for(tracker):
    assert not sightings(after_a_gap(tracker, 120, 1))


@switched_off_by(association__confirmed_doubt_log_odds=NEVER)
def a_good_score_alone_does_not_confirm(tracker):
    (result,) = after_a_gap(tracker, 60, 1)
    assert result.score > Settings.resume_score
    assert result.state is not State.TRACKING


@switched_off_by(association__convincing_log_odds=NEVER)
def good_sightings_pay_doubt_off(tracker):
    assert after_a_gap(tracker, 120, 10)[-1].state is State.TRACKING


@switched_off_by(association__probation_s=AT_ONCE)
def a_neighbour_holds_the_track_only_until_the_target_comes_out(tracker):
    neighbour = badge((30, 30, 190)), 146, 100
    hidden, out = picture(neighbour), picture(neighbour, (badge(), 100, 100))
    results = play(tracker, [with_badge(100 + step % 2) for step in range(10)] + [GROUND] + [hidden] * 12 + [out] * 10)
    assert results[-1].state is State.TRACKING
    assert miss(results[-1], 100) < 5


@switched_off_by(association__suspicion_weight=0)
def bad_sightings_add_doubt(tracker):
    assert remaining_doubt(1, -3, 0.1, tracker.tuning.association) > 1


def score_on_return(tracker, ground, gap, *, cut=False):
    """Of a target that is unseen while the view becomes `ground`. Never resuming, it shows the bar."""
    tracker.settings, first = Settings(searches=0, resume_score=1.0), land()
    seen = [picture((badge(), 100, 100), ground=first) + step % 2 for step in range(10)]
    between = [ground if cut else blend(first, ground, (step + 1) / gap) for step in range(gap)]
    return play(tracker, seen + between + [picture((badge(), 100, 100), ground=ground)] * 20)[-1].score


@switched_off_by(association__unseen_cost=0)
def the_bar_rises_with_time_unseen(tracker):
    assert absence_bar(20, 0, False, tracker.tuning.association) > absence_bar(1, 0, False, tracker.tuning.association)


@switched_off_by(association__moved_view_cost=0)
def the_bar_rises_as_the_view_changes(tracker):
    assert absence_bar(1, 1, False, tracker.tuning.association) > absence_bar(1, 0, False, tracker.tuning.association)


@switched_off_by(association__cut_view_cost=0)
def the_bar_is_highest_after_a_cut(tracker):
    faded, cut = (score_on_return(tracker, land(3), 30, cut=cut) for cut in (False, True))
    assert cut < 0.95 * faded


@switched_off_by(verification__unfamiliar_log_odds=0)
def an_unfamiliar_object_scores_less(tracker):
    assert play(tracker, morphing(0.7, 200))[-1].score < 0.9


@switched_off_by(verification__correcting_share=0)
def the_first_template_corrects_the_box(tracker):
    assert play(tracker, WALK[:3] + [zoomed(0.65)] * 2, fps=10)[-1].box.width < 26.5


# Learning


@switched_off_by(colour__lag_s=NEVER)
def a_slow_change_of_colour_is_followed(tracker):
    badges = [blend(badge(), badge((30, 160, 220)), min(step / 80, 1)) for step in range(100)]
    frames = [picture((each, 100 + step % 20, 100)) for step, each in enumerate(badges)]
    assert sightings(play(tracker, frames + [GROUND] * 5 + frames[-5:])[-3:]) == 3


@switched_off_by(filter__first_share=1)
def the_online_filter_learns_a_changed_look(tracker):
    assert mean(result.score for result in play(tracker, morphing(0.7, 240))[-20:]) > 0.6


@switched_off_by(template_update=0.0)
def the_template_learns_a_changed_look(tracker):
    assert mean(result.score for result in play(tracker, morphing(0.45, 120))[-20:]) > 0.78


@switched_off_by(template__continuing_score=AT_ONCE)
def another_shape_that_comes_into_the_box_is_not_made_a_template(tracker):
    jumbled = [picture((np.roll(badge(), (16, 16), (0, 1)), 100 + step % 2, 100)) for step in range(3)]
    assert play(tracker, WALK[:3] + jumbled, fps=10)[-1].score < 0.9


@switched_off_by(motion__size_share=1)
def the_size_is_smoothed(tracker):
    widths = [result.box.width for result in play(tracker, [zoomed(1 + 0.2 * (step % 2)) for step in range(30)])]
    assert np.abs(np.diff(widths)).mean() < 2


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
