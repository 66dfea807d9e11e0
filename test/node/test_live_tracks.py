import numpy as np
import pytest

from image_messages import compressed_image, raw_image, stamped
from pw_siamfc_ros.node.live_tracks import LiveTracks
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.tracking import MultiTracker, State

FRAME_NS = 10**9 // 30


@pytest.fixture
def tracker():
    return MultiTracker()


def undecodable(picture):
    message = compressed_image(picture, "png")
    message.data[60] ^= 0xFF
    return message


def update(track, frame):
    dict(track.follow(frame))
    track.end_hopeless()


def result_of(track):
    return track.tracker.results.get(track.tracker.primary_id)


def receive(track, message, index):
    return track.receive(stamped(message, (index + 1) * FRAME_NS), arrival_ns=0)


@pytest.mark.parametrize("catch_up_frames", [8, 45])
def test_an_init_on_an_old_frame_catches_up_past_a_broken_one(tracker, easy_scene, catch_up_frames):
    track = LiveTracks(tracker, NodeSettings(catch_up_frames=catch_up_frames), print)
    for index in range(40):
        encode = undecodable if index == 19 else compressed_image
        receive(track, encode(easy_scene.frame(index)), index)
    assert easy_scene.box(0).overlap(easy_scene.box(39)) == 0
    assert track.start(easy_scene.box(0), FRAME_NS) == (1, easy_scene.box(0))
    result = result_of(track)
    assert result.state is State.TRACKING
    assert result.box.overlap(easy_scene.box(39)) > 0.5


def test_a_broken_frame_of_another_size_does_not_end_the_track(tracker, easy_scene):
    track = LiveTracks(tracker, NodeSettings(), print)
    receive(track, raw_image(easy_scene.frame(0)), 0)
    track.start(easy_scene.box(0))
    with pytest.raises(ValueError, match="does not decode"):
        receive(track, undecodable(easy_scene.frame(1)[:100]), 1)
    update(track, receive(track, raw_image(easy_scene.frame(2)), 2))
    assert (track.tracker.primary_id, result_of(track).state) == (1, State.TRACKING)


def test_zero_stamps_take_their_time_from_arrivals(tracker, easy_scene):
    track = LiveTracks(tracker, NodeSettings(), print)
    track.receive(stamped(raw_image(easy_scene.frame(0)), 0), arrival_ns=10**9)
    track.start(easy_scene.box(0))
    for second in (2, 3):
        update(track, track.receive(stamped(raw_image(np.full((240, 320, 3), second, np.uint8)), 0), second * 10**9))
    assert result_of(track).unseen_s == pytest.approx(2)


def states(track, pictures, first=0, encode=raw_image):
    """Whether each picture gives a sighting."""
    sightings = []
    for index, picture in enumerate(pictures, start=first):
        update(track, receive(track, encode(picture), index))
        sightings.append(bool(track.tracks) and not track.is_frozen and result_of(track).state is State.TRACKING)
    return sightings


def started(tracker, scene, **settings):
    track = LiveTracks(tracker, NodeSettings(**settings), print)
    states(track, [scene.frame(0)] * 40)  # as the paused player does
    track.start(scene.box(0))
    return track


@pytest.mark.parametrize("encode", [raw_image, compressed_image])
def test_a_frozen_picture_gives_no_sightings_and_the_track_resumes(tracker, easy_scene, encode):
    track = started(tracker, easy_scene)
    pictures = [easy_scene.frame(index) for index in [1, 2, *[2] * 75, 3, 4]]
    assert states(track, pictures[:-2], 40, encode) == [True] * 17 + [False] * 60
    assert track.unseen()[1].result.unseen_s == pytest.approx(2)
    assert (states(track, pictures[-2:], 117, encode), track.tracker.primary_id) == ([True] * 2, 1)


@pytest.mark.parametrize(("timeout_s", "sightings"), [(0.5, 15), (0, 40)])
def test_stillness_counts_from_the_pick(tracker, easy_scene, timeout_s, sightings):
    track = started(tracker, easy_scene, frozen_timeout_s=timeout_s)
    assert sum(states(track, [easy_scene.frame(0)] * 40, 40)) == sightings


def test_a_driver_that_repeats_each_frame_leaves_no_gap(tracker, easy_scene):
    assert all(states(started(tracker, easy_scene), [easy_scene.frame(1 + index // 6) for index in range(60)], 40))


def test_giving_up_ends_the_track_and_a_frozen_picture_does_not_bring_it_nearer(easy_scene):
    endings = []
    track = LiveTracks(MultiTracker(give_up_s=1.0), NodeSettings(), lambda *ending: endings.append(ending))
    states(track, [easy_scene.frame(0)])
    track.start(easy_scene.box(0))
    blank = [np.full((240, 320, 3), 90 + index % 2, np.uint8) for index in range(30)]
    states(track, blank[:1] * 90, 1)
    assert (track.tracker.primary_id, endings) == (1, [])
    states(track, blank, 91)
    assert (track.tracker.primary_id, endings) == (0, [("Gave up: the target was unseen for 1 s (see give_up_s)", [1])])
    assert track.start(easy_scene.box(0), FRAME_NS)  # its frames are still there
