import tracemalloc

import numpy as np
import pytest

from pw_siamfc_ros.datasets.layouts import find_sequences
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.sources.writer import VideoWriter

FRAME_BYTES = 320 * 240 * 3


@pytest.fixture(scope="module")
def sequence(tmp_path_factory, small_scene):
    path = tmp_path_factory.mktemp("sequence") / "video.mp4"
    with VideoWriter(path, 30) as writer:
        for frame in small_scene:
            writer.write(frame)
    return Sequence("scene", open_video(path), small_scene.boxes)


@pytest.mark.parametrize("start", [0, 1, 12, 89])
def test_backward_is_forward_reversed(sequence, start):
    backward = [video_frame.bgr for video_frame in sequence.numbered_backward(start, buffer_bytes=7 * FRAME_BYTES)]
    assert np.array_equal(backward, list(sequence.frames())[start::-1])


def test_backward_holds_only_its_buffer(sequence):
    tracemalloc.start()
    count = sum(1 for _ in sequence.numbered_backward(89, buffer_bytes=8 * FRAME_BYTES))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 90
    assert peak < 13 * FRAME_BYTES


def test_seeking_in_real_h264_is_exact(aerial):
    (clip,) = find_sequences(aerial / "uavdt_S0601")
    assert np.array_equal(
        next(clip.frames(30)), next(frame for index, frame in enumerate(clip.frames()) if index == 30)
    )
