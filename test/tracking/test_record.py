"""The tracker's output on a few clips, held while the code is reshaped. Delete it when behaviour changes on purpose."""

import hashlib
import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.evaluation.runs import one_thread
from pw_siamfc_ros.tracking import Tracker

RECORD = json.loads(Path(__file__).with_name("record.json").read_text())
FRAMES, CUT = 200, slice(60, 75)


def read(clip):
    video = cv2.VideoCapture(str(clip / "video.mp4"))
    return [frame for _ in range(FRAMES) if (frame := video.read()[1]) is not None]


def arithmetic(tracker, frame):
    """Tells this machine's decoding, resampling and network from another's, whose last digits lead elsewhere."""
    small = cv2.warpAffine(frame, np.array([[0.31, 0, 0.2], [0, 0.31, 0.7]]), (192, 192))
    kernels = tracker.model._template(np.ascontiguousarray(small[None, :128, :128]))
    return hashlib.sha256(tracker.model._search(small[None], *kernels)[0].tobytes()).hexdigest()[:16]


@one_thread()
def play(tracker, clip, frames):
    """Every fifth result, with the clip upside down for a while in place of a cut."""
    frames[CUT] = [cv2.flip(frame, -1) for frame in frames[CUT]]
    tracker.init(frames[0], np.loadtxt(clip / "groundtruth.txt", delimiter=",", max_rows=1))
    fps = 10 if clip.name.startswith("uav123") else 30
    results = [tracker.update(frame, index / fps) for index, frame in enumerate(frames[1:], start=1)]
    return [f"{r.state.name} {r.score:.3f} " + " ".join(f"{value:.2f}" for value in r.box) for r in results[::5]]


@pytest.mark.parametrize("name", RECORD)
def test_the_output_is_the_recorded_one(aerial, name):
    tracker, frames = Tracker(), read(aerial / name)
    if arithmetic(tracker, frames[0]) != RECORD[name]["arithmetic"]:
        pytest.skip("this processor or these libraries round differently from those that made the record")
    assert play(tracker, aerial / name, frames) == RECORD[name]["results"]
