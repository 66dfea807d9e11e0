from contextlib import suppress

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from image_messages import camera_info
from pw_siamfc_ros.imaging.lens import Calibration, Lens

MATRIX = np.array([[600, 0, 645.5], [0, 610, 352.5], [0, 0, 1]])
FISHEYE = [-0.02, 0.004, -0.001, 0.0001]
SIZE = 1280, 720


def info(**changes):
    return Calibration.of(camera_info(**{"k": MATRIX.ravel()} | changes))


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


@given(k1=st.floats(-0.6, 0.6), x=st.floats(0, 1280), y=st.floats(0, 720))
def test_a_ray_projects_back_onto_its_pixel_or_there_is_none(k1, x, y):
    d = np.array([k1, 0, 0, 0, 0])
    with suppress(ValueError):
        ray = Lens(info(d=d)).ray((x, y), SIZE)
        pixel = cv2.projectPoints(ray[None], np.zeros(3), np.zeros(3), MATRIX, d)[0].ravel() + 0.5
        assert pixel == pytest.approx((x, y), abs=0.1)


def test_past_the_radius_where_distortion_turns_back_there_is_no_ray():
    with pytest.raises(ValueError, match="no direction"):
        Lens(info(d=[-0.3, 0, 0, 0, 0])).ray((10, 10), SIZE)


@pytest.mark.parametrize("model", ["plumb_bob", "equidistant"])
@given(x=st.floats(-0.6, 0.6), y=st.floats(-0.4, 0.4))
def test_a_rectified_pixel_gives_the_ray_that_opencv_rectifies_onto_it(model, x, y):
    d, r = np.array([-0.1, 0.02, 0, 0]), cv2.Rodrigues(np.array([0.02, -0.05, 0.1]))[0]
    p, ray = np.array([[400.0, 0, 620, -48], [0, 400, 370, 0], [0, 0, 1, 0]]), np.array([[[x, y, 1.0]]])
    opencv = cv2.fisheye if model == "equidistant" else cv2
    raw = opencv.projectPoints(ray, np.zeros(3), np.zeros(3), MATRIX, d)[0]
    pixel = opencv.undistortPoints(raw, MATRIX, d, R=r, P=p[:, :3]).ravel() + 0.5
    lens = Lens(info(distortion_model=model, d=d, r=r.ravel(), p=p.ravel()), rectified=True)
    assert lens.ray(tuple(pixel), SIZE) == pytest.approx(ray.ravel() / np.linalg.norm(ray), abs=1e-4)


def test_a_rectified_image_needs_p_unless_there_was_no_distortion():
    assert Lens(info(), rectified=True).ray((646, 353), SIZE) == pytest.approx((0, 0, 1))
    with pytest.raises(ValueError, match="no projection matrix"):
        Lens(info(d=[-0.3]), rectified=True)
