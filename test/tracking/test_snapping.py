import math

import cv2
import numpy as np
import pytest

from format_1 import FILES
from pw_siamfc_ros.datasets.layouts import find_sequences
from pw_siamfc_ros.tracking import Box, ModelError, State, Tracker


@pytest.fixture(scope="module")
def tracker():
    return Tracker()


def grown(box, zoom, shift=0.0):
    return Box.around(box.centre[0] + shift * box.width, box.centre[1], box.width * zoom, box.height * zoom)


def sky():
    light = np.linspace((235, 190, 150), (250, 235, 220), 480)[:, None].repeat(640, axis=1)
    return (light + np.random.default_rng(0).normal(0, 2, light.shape)).clip(0, 255).astype(np.uint8)


def water():
    ripples = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 60, (480, 640)), (0, 0), 6, sigmaY=1.2)
    return (ripples[..., None] + (120, 90, 40)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("seen_as", ["colour", "grey", "thermal"])
def test_a_tap_finds_the_object_and_the_track_follows_it(tracker, easy_scene, seen_as):
    def frame(index):
        grey = cv2.cvtColor(easy_scene.frame(index), cv2.COLOR_BGR2GRAY)
        return {"colour": easy_scene.frame(index), "grey": grey, "thermal": 7000 + 2 * grey.astype(np.uint16)}[seen_as]

    assert tracker.init_at(frame(0), grown(easy_scene.box(0), 1, 0.15).centre).box.overlap(easy_scene.box(0)) > 0.6
    result = [tracker.update(frame(index)) for index in range(1, 20)][-1]
    assert result.state is State.TRACKING
    assert result.box.overlap(easy_scene.box(19)) > 0.5


@pytest.mark.parametrize(("zoom", "shift"), [(1.8, 0.15), (0.55, 0.1), (1.1, 0.35)])
def test_a_rough_box_snaps_only_when_asked(tracker, easy_scene, zoom, shift):
    rough = grown(easy_scene.box(0), zoom, shift)
    assert tracker.init(easy_scene.frame(0), rough).box == rough
    assert tracker.init(easy_scene.frame(0), rough, snap=True).box.overlap(easy_scene.box(0)) > 0.6


def test_a_good_box_survives_snapping(tracker, easy_scene):
    assert tracker.init(easy_scene.frame(0), easy_scene.box(0), snap=True).box == easy_scene.box(0)


@pytest.mark.parametrize("empty", [sky, water])
@pytest.mark.parametrize("point", [(320, 240), (40, 400), (639, 0)])
def test_a_tap_on_nothing_is_refused_and_the_track_goes_on(tracker, easy_scene, empty, point):
    tracker.init(easy_scene.frame(0), easy_scene.box(0))
    with pytest.raises(ValueError, match="only background"):
        tracker.init_at(empty(), point)
    assert tracker.update(easy_scene.frame(1)).state is State.TRACKING


def test_a_speck_in_the_sky_can_be_tapped(tracker):
    speck = cv2.GaussianBlur(cv2.circle(sky(), (200, 150), 3, (90, 80, 80), -1), (0, 0), 0.8)
    box = tracker.init_at(speck, (203, 148)).box
    assert math.dist(box.centre, (200.5, 150.5)) < 2
    assert box.width < 16


@pytest.mark.parametrize(
    ("point", "cause"),
    [((-1, 5), "outside"), ((5, 241), "outside"), ((math.nan, 5), "outside"), ((1, 2, 3), "two"), ("ab", "two")],
)
def test_a_bad_point_is_refused(tracker, easy_scene, point, cause):
    with pytest.raises(ValueError, match=cause):
        tracker.init_at(easy_scene.frame(0), point)


@pytest.mark.parametrize("box", [(10, 10, 0, 20), (10, 10, -5, -5), (math.inf, 10, 20, 20), (400, 10, 20, 20)])
def test_snapping_does_not_excuse_a_bad_box(tracker, easy_scene, box):
    with pytest.raises(ValueError, match="the box"):
        tracker.init(easy_scene.frame(0), box, snap=True)


@pytest.mark.parametrize("engine", ["auto", "onnxruntime"])
def test_a_model_of_format_1_snaps_too(easy_scene, engine):
    found = Tracker(FILES / "mobilenet-int8.pwsiam", engine=engine).init_at(
        easy_scene.frame(0), easy_scene.box(0).centre
    )
    assert found.box.overlap(easy_scene.box(0)) > 0.6


def test_the_two_kinds_of_model_are_not_mixed_up(easy_scene):
    with pytest.raises(ModelError, match="made to be the snap_model"):
        Tracker("snapper")
    with pytest.raises(ModelError, match="made to be the model"):
        Tracker(snap_model="fast").init_at(easy_scene.frame(0), (50, 50))


def test_taps_find_most_real_targets(tracker, aerial):
    firsts = [(next(iter(each.frames())), Box(*each.boxes[0])) for each in find_sequences(aerial)]
    assert np.mean([tracker.init_at(image, box.centre).box.overlap(box) > 0.5 for image, box in firsts]) > 0.7
