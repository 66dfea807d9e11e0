import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.imaging.frame import resample
from pw_siamfc_ros.inference.geometry import Geometry
from pw_siamfc_ros.tracking import Box
from pw_siamfc_ros.training.pictures import View
from pw_siamfc_ros.training.warping import Pose, draw_object, draw_scene

zooms = st.floats(0.8, 1.2) | st.floats(-1.2, -0.8)
poses = st.builds(
    Pose,
    st.just(128),
    st.tuples(*[st.floats(-40, 40)] * 2),
    st.tuples(zooms, zooms),
    st.sampled_from([0, np.pi / 2]),
    st.none(),
)


def white_block(mask=None):
    pixels = np.zeros((200, 300, 3), np.uint8)
    pixels[60:100, 110:180] = 255
    return View(pixels, Box(110, 60, 70, 40), (0, 0, 0), mask)


def outline(crop):
    x, y, width, height = cv2.boundingRect((crop[..., 0] > 127).astype(np.uint8))
    return x - len(crop) / 2, y - len(crop) / 2, width, height


@given(poses)
def test_the_label_is_where_the_object_lands(pose):
    view = white_block()
    assert outline(draw_scene(view, pose, 224)) == pytest.approx(pose.place(view.box), abs=1.1)


@given(poses)
def test_a_pasted_object_fills_its_label(pose):
    crop = np.zeros((224, 224, 3), np.uint8)
    box = draw_object(crop, white_block(mask=b"\xff" * 512), pose)
    assert outline(crop) == pytest.approx(box, abs=2.1)


def test_training_cuts_the_trackers_own_template():
    pixels = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8), (0, 0), 1)
    box = Box(120.3, 80.6, 41, 27)
    trackers = resample(pixels, Geometry(128, 224, 128, 16, 14).region(box, 128), (128, 128))
    assert cv2.absdiff(draw_scene(View(pixels, box, (0, 0, 0)), Pose(128), 128), trackers).max() <= 2
