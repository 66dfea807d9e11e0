import os
from pathlib import Path

import cv2
import pytest

from pw_siamfc_ros.evaluation.baselines.nanotrack import V2
from pw_siamfc_ros.evaluation.baselines.peers import PEER_NAMES, Peer
from pw_siamfc_ros.evaluation.metrics import accuracy, overlaps
from pw_siamfc_ros.evaluation.runs import run_tracker


def run_peer(name, scene):
    try:
        tracker = Peer(name, Path(os.environ.get("PEER_MODELS", "."))).build()
    except (FileNotFoundError, ValueError) as error:
        pytest.skip(f"{error} (tests take the folder from PEER_MODELS)")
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


@pytest.mark.parametrize("name", ["nanotrack-v2", *(["opencv-nano"] if hasattr(cv2, "TrackerNano_create") else [])])
def test_a_broken_file_is_named(tmp_path, name):
    pytest.importorskip("onnx")
    for file in V2.files:
        (tmp_path / file).write_text("<html>")
    with pytest.raises(ValueError, match="nanotrack_backbone_sim"):
        Peer(name, tmp_path).build()
