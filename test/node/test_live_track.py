import numpy as np
import pytest

from image_messages import compressed_image, raw_image, stamped
from pw_siamfc_ros.node.live_track import LiveTrack
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.tracking import State, Tracker

FRAME_NS = 10**9 // 30


@pytest.fixture(scope="module")
def tracker():
    return Tracker()


def undecodable(picture):
    message = compressed_image(picture, "png")
    message.data[60] ^= 0xFF
    return message


def receive(track, message, index):
    return track.receive(stamped(message, (index + 1) * FRAME_NS), arrival_ns=0)


@pytest.mark.parametrize("catch_up_frames", [8, 45])
def test_an_init_on_an_old_frame_catches_up_past_a_broken_one(tracker, easy_scene, catch_up_frames):
    track = LiveTrack(tracker, NodeSettings(catch_up_frames=catch_up_frames), print)
    for index in range(40):
        encode = undecodable if index == 19 else compressed_image
        receive(track, encode(easy_scene.frame(index)), index)
    assert easy_scene.box(0).overlap(easy_scene.box(39)) == 0
    result = track.start(easy_scene.box(0), FRAME_NS)
    assert result.state is State.TRACKING
    assert result.box.overlap(easy_scene.box(39)) > 0.5


def test_a_broken_frame_of_another_size_does_not_end_the_track(tracker, easy_scene):
    track = LiveTrack(tracker, NodeSettings(), print)
    receive(track, raw_image(easy_scene.frame(0)), 0)
    track.start(easy_scene.box(0))
    with pytest.raises(ValueError, match="does not decode"):
        receive(track, undecodable(easy_scene.frame(1)[:100]), 1)
    track.update(receive(track, raw_image(easy_scene.frame(2)), 2))
    assert (track.track_id, track.result.state) == (1, State.TRACKING)


def test_zero_stamps_take_their_time_from_arrivals(tracker, easy_scene):
    track = LiveTrack(tracker, NodeSettings(), print)
    track.receive(stamped(raw_image(easy_scene.frame(0)), 0), arrival_ns=10**9)
    track.start(easy_scene.box(0))
    for second in (2, 3):
        track.update(track.receive(stamped(raw_image(np.zeros((240, 320, 3), np.uint8)), 0), second * 10**9))
    assert track.result.unseen_s == pytest.approx(2)
