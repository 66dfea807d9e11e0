from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.camera.lens import Lens, info_topic_beside

MATRIX = np.array([[600, 0, 645.5], [0, 610, 352.5], [0, 0, 1]])
FISHEYE = [-0.02, 0.004, -0.001, 0.0001]
SIZE = 1280, 720


def info(roi=(0, 0, 0, 0), **changes):
    fields = {"width": 1280, "height": 720, "k": MATRIX.ravel(), "d": [], "distortion_model": "plumb_bob"}
    window = SimpleNamespace(**dict(zip(("x_offset", "y_offset", "width", "height"), roi, strict=True)))
    return SimpleNamespace(**fields | {"binning_x": 0, "binning_y": 0, "roi": window} | changes)


@pytest.mark.parametrize(
    ("model", "d"),
    [
        ("plumb_bob", [0.0] * 5),
        ("plumb_bob", [-0.3, 0.1, 0.001, -0.002, -0.01]),
        ("rational_polynomial", [0.4, -0.1, 0.001, 0.002, 0.01, 0.7, -0.05, 0.02]),
        ("equidistant", FISHEYE),
    ],
)
@given(x=st.floats(-1.1, 1.1), y=st.floats(-0.6, 0.6))
def test_the_ray_is_the_one_that_opencv_projects_onto_the_pixel(model, d, x, y):
    point = np.array([[[x, y, 1.0]]])
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    pixel = project(point, np.zeros(3), np.zeros(3), MATRIX, np.array(d))[0].ravel() + 0.5
    ray = Lens(info(distortion_model=model, d=d)).ray(tuple(pixel), SIZE)
    assert ray == pytest.approx(point.ravel() / np.linalg.norm(point), abs=1e-4)


def test_a_fisheye_sees_behind_itself():
    angle = np.radians(100)
    ray = Lens(info(distortion_model="equidistant", d=[0.0] * 4)).ray((646 + 600 * angle, 353), SIZE)
    assert ray == pytest.approx((np.sin(angle), 0, np.cos(angle)))


def test_a_binned_window_sees_what_the_whole_sensor_does():
    d = [-0.3, 0.1, 0, 0, 0]
    windowed = Lens(info(roi=(200, 100, 800, 400), binning_x=2, binning_y=4, d=d))
    assert windowed.ray((30, 20), (400, 100)) == pytest.approx(Lens(info(d=d)).ray((260, 180), SIZE))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"k": [0.0] * 9}, "not calibrated"),
        ({"d": [np.nan] * 5}, "finite"),
        ({"distortion_model": "omni", "d": [0.1] * 5}, "'omni' is not one of plumb_bob"),
        ({"distortion_model": "equidistant", "d": [0.1] * 5}, "4 coefficients at most, not 5"),
        ({"distortion_model": "equidistant", "d": [-1.0, 0, 0, 0]}, "no direction"),
        ({"width": 640, "height": 480}, "for 640x480 images, not 1280x720"),
    ],
)
def test_a_calibration_that_cannot_be_used_says_why(changes, cause):
    with pytest.raises(ValueError, match=cause):
        Lens(info(**changes)).ray((10, 10), SIZE)


@pytest.mark.parametrize("topic", ["/uav/front/image_raw", "/uav/front/image_raw/compressed"])
def test_the_calibration_is_beside_the_image(topic):
    assert info_topic_beside(topic) == "/uav/front/camera_info"
