import pytest
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.inference.geometry import Geometry
from pw_siamfc_ros.tracking import Box

places, sides = st.floats(-1000, 1000), st.floats(1, 1000)
boxes = st.builds(Box, places, places, sides, sides)


def test_overlap_by_hand():
    assert Box(0, 0, 10, 10).overlap(Box(5, 0, 10, 10)) == pytest.approx(1 / 3)
    assert Box(0, 0, 10, 10).overlap(Box(20, 20, 10, 10)) == 0


@given(boxes, boxes)
def test_overlap_is_symmetric_and_at_most_one(first, second):
    assert first.overlap(second) == pytest.approx(second.overlap(first))
    assert 0 <= first.overlap(second) <= first.overlap(first) + 1e-9 == pytest.approx(1)


@given(boxes)
def test_both_crops_are_centred_on_the_target_at_one_scale(box):
    geometry = Geometry(127, 303, 127, 8, 17)
    template, search = geometry.region(box, 127), geometry.region(box, 303)
    assert template.centre == pytest.approx(box.centre, abs=1e-6) == search.centre
    assert search.width / 303 == pytest.approx(template.width / 127)
    assert template.area == pytest.approx((1.5 * box.width + box.height / 2) * (1.5 * box.height + box.width / 2))
