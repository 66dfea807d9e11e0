import pytest
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.camera.clock import FrameClock


def times(stamps_s, arrivals_s):
    clock = FrameClock()
    return [clock.advance(round(s * 1e9), round(a * 1e9)) for s, a in zip(stamps_s, arrivals_s, strict=True)]


@pytest.mark.parametrize(
    ("stamps_s", "expected"),
    [
        ([10, 10.1, 10.5], [0, 0.1, 0.5]),
        ([0, 0, 0], [0, 1, 2]),
        ([7, 7, 7], [0, 1, 2]),
        ([1.7e9, 0, 1.7e9 + 2], [0, 1, 2]),
        ([10, 0.5, 0.6], [0, 1, 1.1]),
    ],
)
def test_stamps_give_the_time_where_they_can_and_arrivals_where_not(stamps_s, expected):
    assert times(stamps_s, [50, 51, 52]) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 3))))
def test_time_never_goes_back(frames):
    result = times([stamp for stamp, _ in frames], [arrival for _, arrival in frames])
    assert result == sorted(result)
