from statistics import mean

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


def test_with_time_to_spare_every_target_has_its_turn():
    assert set(turns(1 / 30, 0.001)) == {15}


@pytest.mark.parametrize(("period_s", "cost_s"), [(1 / 30, 0.006), (1 / 30, 0.015), (0.1, 0.007)])
def test_otherwise_all_of_them_take_three_fifths_of_the_time(period_s, cost_s):
    assert (1 + mean(turns(period_s, cost_s))) * cost_s / period_s == pytest.approx(0.6, abs=0.02)


def test_they_are_not_starved_when_the_primary_takes_it_all():
    counts = turns(1 / 30, 0.03)
    assert max(counts) == 1
    assert 3 <= sum(counts) <= 4
