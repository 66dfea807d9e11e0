import pytest

from pw_siamfc_ros.node.pace import Pace


def turns(period_s, cost_s, frames=120):
    """For each frame, how many of 15 other targets follow the primary."""
    pace, counts = Pace(), []
    for index in range(1, frames + 1):
        pace.note_frame(received_s := index * period_s)
        count = 0
        while count < 15 and pace.allows_a_turn(received_s, received_s + (count + 1) * cost_s):
            count += 1
        counts.append(count)
    return counts[frames // 2 :]


@pytest.mark.parametrize(("period_s", "cost_s", "count"), [(1 / 30, 0.001, 15), (1 / 30, 0.006, 3), (0.1, 0.007, 8)])
def test_the_others_get_what_is_left_of_a_frames_time(period_s, cost_s, count):
    assert set(turns(period_s, cost_s)) == {count}


def test_they_are_not_starved_when_the_primary_takes_it_all():
    counts = turns(1 / 30, 0.03)
    assert max(counts) == 1
    assert 3 <= sum(counts) <= 4
