import numpy as np
import pytest

from pw_siamfc_ros.imaging.drawing import STATE_COLOURS, annotate
from pw_siamfc_ros.imaging.frame import ArrayFrame
from pw_siamfc_ros.tracking import Box, Result, State


@pytest.mark.parametrize("state", State)
def test_the_box_is_scaled_and_coloured_by_state(state):
    frame = ArrayFrame(np.zeros((240, 320, 3), np.uint8))
    picture = annotate(frame, {1: Result(Box(100, 100, 80, 60), 0.5, state, 0.0)}, largest=(160, 500))
    assert tuple(picture[80, 90]) == STATE_COLOURS[state.name]
    assert not picture[52:79, 52:89].any()


def test_the_label_shows_when_the_box_has_left_and_the_frame_is_untouched():
    pixels = np.zeros((120, 160), np.uint8)
    assert annotate(ArrayFrame(pixels), {1: Result(Box(900, -500, 20, 20), 0.0, State.LOST, 2.0)}).any()
    assert not pixels.any()


def test_of_several_targets_the_primary_is_bold():
    results = {number: Result.given(Box(100 * number, 100, 60, 60)) for number in (1, 2)}
    ink = annotate(ArrayFrame(np.zeros((240, 320), np.uint8)), results, primary_id=2).any(axis=2)[130]
    assert ink[190:270].sum() > ink[90:170].sum() > 0
