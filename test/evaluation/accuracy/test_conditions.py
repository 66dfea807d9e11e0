import cv2
import numpy as np
import pytest

from pw_siamfc_ros.evaluation.accuracy.conditions import CONDITIONS, Excerpt
from pw_siamfc_ros.evaluation.metrics import centre_errors, overlaps

BOX = np.array([100.0, 150, 60, 30])
IMAGE = cv2.ellipse(np.full((360, 640, 3), 40, np.uint8), (130, 165), (30, 15), 0, 0, 360, (0, 0, 200), cv2.FILLED)
IMAGE.flags.writeable = False  # other runs are shown the same array


def changed(name, step, seed=0):
    return CONDITIONS[name](Excerpt(np.tile(BOX, (90, 1)), (seed, 0)), step, IMAGE, BOX)


@pytest.mark.parametrize("name", ["turning", "zoom_out_step", "closing_in", "crosshair"])
@pytest.mark.parametrize("step", [0, 25, 40, 70])
def test_the_box_moves_with_the_target(name, step):
    image, box = changed(name, step)
    red = (image[..., 2] > 120) & (image[..., 0] < 30)
    assert overlaps(np.array([cv2.boundingRect(red.astype(np.uint8))], float), box[None]) > 0.8


@pytest.mark.parametrize(
    ("name", "step", "box"),
    [
        ("turning", 40, (305, 150, 30, 60)),
        ("zoom_out_step", 9, (245, 142.5, 150, 75)),
        ("zoom_out_step", 10, (290, 165, 60, 30)),
        ("closing_in", 0, (311, 175.5, 18, 9)),
        ("closing_in", 80, (284, 162, 72, 36)),
        ("crosshair", 20, (316, 180, 60, 30)),
    ],
)
def test_the_gimbal_puts_the_target_where_the_condition_says(name, step, box):
    assert changed(name, step)[1] == pytest.approx(box)


@pytest.mark.parametrize(
    ("name", "before", "after"), [("dimmed", 40, 20), ("brightened", 40, 64), ("hot_object", 7080, 10080)]
)
def test_the_trouble_starts_at_frame_ten(name, before, after):
    assert [changed(name, step)[0][0, -1].max() for step in (9, 10)] == [before, after]


def test_snow_hides_the_target_for_three_frames_in_25():
    assert [step for step in range(50) if np.isnan(changed("analog_link", step)[1]).all()] == [22, 23, 24, 47, 48, 49]
    assert np.abs(changed("analog_link", 0)[0].astype(int) - IMAGE).max() == 14


@pytest.mark.parametrize(
    ("name", "sides", "most_px"),
    [
        ("loose_box", (108, 54), 9),
        ("tight_box", (33, 16.5), 6),
        ("box_off_centre", (66, 33), 21),
        ("tap", (48, 48), 14),
    ],
)
def test_a_pick_changes_only_the_first_box_and_is_seeded(name, sides, most_px):
    box, again, other = (changed(name, 0, seed)[1] for seed in (0, 0, 1))
    assert box[2:] == pytest.approx(sides)
    assert 0 < centre_errors(box[None], BOX[None]) <= most_px
    assert box.tolist() == again.tolist() != other.tolist()
    assert changed(name, 1)[1] is BOX
