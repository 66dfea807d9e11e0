import os
from importlib.util import find_spec
from pathlib import Path

import cv2
import pytest

from pw_siamfc_ros.evaluation.baselines.nanotrack import V2
from pw_siamfc_ros.evaluation.baselines.peers import NANOTRACKS, OPENCV_TRACKERS, PEER_NAMES, Peer
from pw_siamfc_ros.evaluation.metrics import accuracy, overlaps
from pw_siamfc_ros.evaluation.runs import run_tracker


def skip_without_class(name):
    if name in OPENCV_TRACKERS and not hasattr(cv2, f"{OPENCV_TRACKERS[name][0]}_create"):
        pytest.skip(f"OpenCV {cv2.__version__} has no {OPENCV_TRACKERS[name][0]}")


def run_peer(name, scene):
    """Skips for what is known to be absent beforehand, so that any error of the peer's fails the test."""
    skip_without_class(name)
    folder = Path(os.environ.get("PEER_MODELS", "."))
    files = NANOTRACKS[name][0].files if name in NANOTRACKS else OPENCV_TRACKERS[name][1].values()
    if missing := [file for file in files if not (folder / file).exists()]:
        pytest.skip(f"the folder that PEER_MODELS names has no {' or '.join(missing)}")
    if name in NANOTRACKS and not find_spec(NANOTRACKS[name][1]):
        pytest.skip(f"{NANOTRACKS[name][1]} is not installed")
    tracker = Peer(name, folder).build()
    return run_tracker(tracker, scene.frames(70), scene.boxes[70], scene.fps)


@pytest.mark.parametrize("name", PEER_NAMES)
def test_each_peer_follows_the_car(small_scene, name):
    assert accuracy(run_peer(name, small_scene).boxes, small_scene.boxes[70:]).precision == 1


def test_our_nanotrack_agrees_with_opencvs(small_scene):
    ours, theirs = (run_peer(name, small_scene).boxes for name in ("nanotrack-v2", "opencv-nano"))
    assert overlaps(ours, theirs).mean() > 0.8


def test_an_unknown_peer_and_a_missing_file_are_named(tmp_path):
    with pytest.raises(ValueError, match="one of kcf, csrt"):
        Peer("mosse")
    with pytest.raises(FileNotFoundError, match=r"nanotrack_head\.onnx"):
        Peer("nanotrack-v3", tmp_path).build()


@pytest.mark.parametrize("name", ["nanotrack-v2", "opencv-nano"])
def test_a_broken_file_is_named(tmp_path, name):
    skip_without_class(name)
    for file in V2.files:
        (tmp_path / file).write_text("<html>")
    with pytest.raises(ValueError, match="nanotrack_backbone_sim"):
        Peer(name, tmp_path).build()
