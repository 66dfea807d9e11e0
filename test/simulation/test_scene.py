import cv2
import numpy as np
import pytest

from pw_siamfc_ros.simulation.scene import Scene


@pytest.mark.parametrize("index", [0, 40, 89])
def test_the_true_box_fits_the_red_car(small_scene, index):
    blue, green, red = cv2.split(small_scene.frame(index).astype(np.int16))
    found = cv2.boundingRect(((red - green > 130) & (red - blue > 130)).astype(np.uint8))
    assert found == pytest.approx(small_scene.boxes[index], abs=2)


def test_the_seed_decides_the_picture(small_scene):
    assert np.array_equal(Scene(320, 240, 1, vehicle_px=36).frame(0), small_scene.frame(0))
    assert not np.array_equal(Scene(320, 240, 1, vehicle_px=36, seed=1).frame(0), small_scene.frame(0))


def test_the_car_stays_in_view_for_minutes():
    boxes = Scene(320, 240, 300, fps=1).boxes
    assert (boxes[:, :2] > 0).all()
    assert (boxes[:, :2] + boxes[:, 2:] < (320, 240)).all()
