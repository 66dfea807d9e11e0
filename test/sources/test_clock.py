import pytest
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.sources.clock import FrameClock

DAY = 86400
STEADY = [100 + index / 30 for index in range(30)]


def play(stamps_s, arrivals_s=None):
    """Each frame's time, or None where it is dropped; and the number of restarts."""
    clock, times, restarts = FrameClock(), [], 0
    for index, stamp_s in enumerate(stamps_s):
        try:
            times.append(
                clock.advance(round(stamp_s * 1e9), round((arrivals_s[index] if arrivals_s else index / 30) * 1e9))
            )
            restarts += clock.restart is not None
        except ValueError:
            times.append(None)
    return times, restarts


@pytest.mark.parametrize(
    ("stamps_s", "expected"),
    [
        ([10, 10.1, 10.5], [0, 0.1, 0.5]),
        ([0, 0, 0], [0, 1, 2]),
        ([7, 7, 7], [0, 1, 2]),
        ([1.7e9, 0, 1.7e9 + 2], [0, 1, 2]),
        ([10, 0.5, 1.5], [0, None, 2]),
    ],
)
def test_stamps_give_the_time_where_they_can_and_arrivals_where_not(stamps_s, expected):
    assert play(stamps_s, [50, 51, 52])[0] == pytest.approx(expected)


@pytest.mark.parametrize("strays", [[STEADY[9] - 1e-9], [STEADY[8]], [DAY], [102.0], [-5], [1, 50], [DAY, 2 * DAY, 3]])
def test_stray_frames_are_dropped_and_cost_nothing_else(strays):
    times, restarts = play([*STEADY[:10], *strays, *STEADY[10:]])
    assert (times[10 : 10 + len(strays)], restarts) == ([None] * len(strays), 0)
    assert [time_s + 100 for time_s in times if time_s is not None] == pytest.approx(STEADY)


def test_a_frame_stamped_a_little_ahead_is_not_taken_for_a_loop():
    times, restarts = play([*STEADY[:10], STEADY[10] + 0.6, *STEADY[11:]])
    assert (restarts, times.count(None)) == (0, 4)


@pytest.mark.parametrize(("jump_s", "restarts", "gap_s"), [(-30, 1, 0), (-1, 1, 0), (60, 0, 60), (1e9, 0, 0)])
def test_a_jump_that_lasts_is_followed(jump_s, restarts, gap_s):
    times, counted = play([*STEADY, *(stamp_s + 1 + jump_s for stamp_s in STEADY)])
    assert (counted, times.count(None)) == (restarts, 4)
    assert times[-1] == pytest.approx(59 / 30 + gap_s)


def test_an_outage_and_a_slow_camera_played_fast_are_no_jumps():
    assert play([10, 10.1, 70], [0, 0.1, 60])[0] == pytest.approx([0, 0.1, 60])
    assert None not in play([10 + 2 * index for index in range(20)])[0][5:]


@given(st.lists(st.tuples(st.integers(-3, 3) | st.just(DAY), st.integers(0, 3))))
def test_time_never_goes_back(frames):
    times, _ = play([stamp for stamp, _ in frames], [arrival for _, arrival in frames])
    kept = [time_s for time_s in times if time_s is not None]
    assert kept == sorted(kept)
