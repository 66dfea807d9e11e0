import weakref

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from image_messages import image_of_bytes, raw_image, stamped
from pw_siamfc_ros.imaging.messages import check_image
from pw_siamfc_ros.node.buffered_frame import MESSAGE_OVERHEAD_BYTES, BufferedFrame
from pw_siamfc_ros.node.frame_buffer import FrameBuffer
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.tracking import Box

SECOND = 10**9
FRAME_BYTES = 5000


def filled(count, capacity, on_show=(), max_age_s=1000):
    """Frames stamped 1 s to `count` s."""
    buffer, message = FrameBuffer(), image_of_bytes("mono8", 4, 4, 4, bytes(FRAME_BYTES - MESSAGE_OVERHEAD_BYTES))
    for second in range(1, count + 1):
        frame = BufferedFrame(stamped(message, second * SECOND), check_image(message), second)
        frame.on_show = second in on_show
        buffer.add(frame)
        buffer.trim(capacity * FRAME_BYTES, max_age_s)
    return buffer


def seconds_since(buffer, stamp_ns):
    return [frame.time_s for frame in buffer.since(stamp_ns)]


def test_a_stamp_picks_its_frame_and_zero_the_newest():
    buffer = filled(9, capacity=4)
    assert seconds_since(buffer, 6 * SECOND) == [6, 7, 8, 9]
    assert seconds_since(buffer, 8 * SECOND + SECOND // 10) == [8, 9]
    assert seconds_since(buffer, 0) == [9]


@pytest.mark.parametrize(("second", "fate"), [(5, "has gone"), (7.85, "never arrived"), (10, "has not arrived")])
def test_a_missing_frame_is_refused_with_what_there_is(second, fate):
    with pytest.raises(ValueError, match=rf"{fate}.* 4 frames from 6\.000000000 to 9\.000000000"):
        filled(9, capacity=4).since(int(second * SECOND))


def test_frames_on_show_outlive_the_others():
    assert seconds_since(filled(20, capacity=6, on_show={2, 6, 10, 13}), 6 * SECOND) == [6, 10, 13, 18, 19, 20]


def test_age_ends_even_a_frame_on_show():
    assert filled(20, capacity=100, on_show={2}, max_age_s=3).byte_count == 4 * FRAME_BYTES


@given(st.integers(1, 30), st.integers(0, 10), st.sets(st.integers(1, 30)))
def test_the_cap_holds_and_the_newest_frame_stays(count, capacity, on_show):
    buffer = filled(count, capacity, on_show)
    assert buffer.byte_count == min(max(capacity, 1), count) * FRAME_BYTES
    assert buffer.newest.time_s == count


@pytest.mark.parametrize("encoding", ["bgr8", "rgb8", "bgra8", "rgba8"])
def test_older_frames_take_half_the_memory_and_look_the_same(easy_scene, encoding):
    picture, buffer = easy_scene.frame(0).repeat(2, axis=0).repeat(2, axis=1), FrameBuffer()
    message = raw_image(picture, encoding, padding=8)
    for second in (1, 2):
        buffer.add(BufferedFrame(stamped(message, second * SECOND), check_image(message), second))
    buffer.trim(10**9, 10)
    assert buffer.byte_count == 640 * 480 * 1.5 + len(message.data) + 2 * MESSAGE_OVERHEAD_BYTES
    older, newest = (frame.read().sample(Box(0, 0, 640, 480), (640, 480)) for frame in buffer.since(SECOND))
    assert np.array_equal(newest, picture)
    assert np.abs(older - picture.astype(float)).mean() < 1.5


@pytest.mark.parametrize("encoding", ["bgr8", "nv12", "yuyv"])
def test_a_full_buffer_reaches_further_back_at_half_resolution(easy_scene, encoding):
    picture, buffer = easy_scene.frame(0).repeat(4, axis=0).repeat(4, axis=1)[:720], FrameBuffer()
    message, whole = raw_image(picture, encoding), Box(0, 0, 1280, 720)
    for index in range(1, 61):
        buffer.add(BufferedFrame(stamped(message, index * SECOND), check_image(message), index / 30))
        buffer.trim(NodeSettings().buffer_mb * 10**6, 10)
    assert buffer.byte_count <= NodeSettings().buffer_mb * 10**6
    oldest = buffer.since(40 * SECOND)[0].read()  # at full resolution, 16 frames would fit
    assert (oldest.width, oldest.height) == (1280, 720)
    assert np.abs(oldest.sample(whole, (1280, 720)) - picture.astype(float)).mean() < 3


@pytest.mark.parametrize("encoding", ["bgr8", "nv12"])
def test_a_reduced_frame_lets_go_of_its_message(encoding):
    message = stamped(raw_image(np.zeros((720, 1280, 3), np.uint8), encoding), SECOND)
    frame, data = BufferedFrame(message, check_image(message), 0), weakref.ref(message.data)
    del message
    assert data() is not None
    frame.reduce()
    assert data() is None


@pytest.mark.parametrize("overlay", [False, True])
@pytest.mark.parametrize(
    ("encoding", "fps"), [("bgr8", 30), ("bgr8", 24), ("bgr8", 60), ("yuyv", 30), ("mono8", 30), ("bayer_rggb8", 30)]
)
def test_at_1080p_any_moment_of_the_last_two_seconds_can_be_named(easy_scene, encoding, fps, overlay):
    picture, buffer, shown_s = cv2.resize(easy_scene.frame(0), (1920, 1080)), FrameBuffer(), 0.0
    message, whole = raw_image(picture, encoding), Box(0, 0, 1920, 1080)
    for index in range(1, 5 * fps):
        now_s = index / fps
        buffer.add(BufferedFrame(stamped(message, round(now_s * SECOND)), check_image(message), now_s))
        if overlay and now_s - shown_s > 0.19:
            buffer.newest.on_show, shown_s = True, now_s
        buffer.trim(NodeSettings().buffer_mb * 10**6, 10)
        assert buffer.byte_count <= NodeSettings().buffer_mb * 10**6
        for moment_s in np.arange(max(now_s - 2.1, 0.1), now_s, 0.02):
            assert abs(buffer.since(round(moment_s * SECOND))[0].time_s - moment_s) < 0.106
    old, new = (buffer.since(stamp)[0].read().sample(whole, (480, 270)) for stamp in (3 * SECOND, 0))
    assert cv2.absdiff(old, new).mean() < 3
