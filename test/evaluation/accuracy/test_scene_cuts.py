import numpy as np
import pytest

from pw_siamfc_ros.evaluation.accuracy.scene_cuts import Cut, cut_shares, plan_cuts
from pw_siamfc_ros.evaluation.accuracy.trials import Outcome
from pw_siamfc_ros.evaluation.runs import Run


@pytest.mark.parametrize(("paused", "back"), [(False, 15), (True, 5)])
def test_a_second_of_the_other_scene_is_shown_at_the_clips_size(numbered_sequence, views_of, paused, back):
    cut = Cut(numbered_sequence("a", range(30)), numbered_sequence("b", range(100, 105), side=20), 2, 5, paused)
    (_, frames, boxes, _), after = zip(*views_of(cut), strict=True), list(range(back, back + 10))
    assert [frame[0, 0, 0] for frame in frames] == [2, 3, 4, *range(100, 105), *range(104, 99, -1), *after]
    assert {frame.shape for frame in frames} == {(8, 8, 3)}
    np.testing.assert_array_equal([box[0] for box in boxes], [2, 3, 4, *[np.nan] * 10, *after])


def test_cuts_avoid_absence_and_other_parts_of_the_same_flight(numbered_sequence):
    clip = numbered_sequence("car1_1", range(120), absent=range(50, 55))
    cuts = plan_cuts([clip, numbered_sequence("car1_2", range(3)), numbered_sequence("boat", range(3))])
    assert len({cut.at for cut in cuts}) == 4
    for cut in cuts:
        assert cut.other.name == "boat"
        assert clip.visible[[cut.first, cut.at - 1, *cut.comeback]].all()
    assert plan_cuts([clip]) == []


@pytest.mark.parametrize(
    ("unseen", "offset", "left", "returned"),
    [(slice(9, 24), 0, 1, 1), (slice(10, 15), 0, 0, 1), (slice(5, 25), 0, 1, 0), (slice(5, 15), 3, 1, 0)],
)
def test_the_limits_are_five_frames_one_second_and_the_right_target(
    numbered_sequence, views_of, unseen, offset, left, returned
):
    clip = numbered_sequence("a", range(30))
    cut, tracking = Cut(clip, clip, 0, 5, paused=False), np.ones(25, bool)
    tracking[unseen] = False
    truth = np.array([view.box for view in views_of(cut)])
    outcomes = {cut: Outcome(Run(truth + np.array([offset, 0, 0, 0]), np.ones(25), tracking), truth)}
    assert [share.value for share in cut_shares(outcomes).values()] == [left, returned, None]
    clip.damaged.add(16)
    assert [share.count for share in cut_shares(outcomes).values()] == [0, 0, 0]
