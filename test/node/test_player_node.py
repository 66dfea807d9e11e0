import pytest

pytest.importorskip("rclpy")

import cv2
import numpy as np
from sensor_msgs.msg import Image

from pw_siamfc_ros.sources.clock import NS_PER_S, to_ns
from rig.programs import Program, command
from rig.station import DEADLINE_S
from videos import encode, number_of, spoil_packet


@pytest.fixture
def folder(tmp_path):
    for shade in range(5):
        cv2.imwrite(str(tmp_path / f"{shade}.png"), np.full((6, 8, 3), shade, np.uint8))
    return str(tmp_path)


def test_a_folder_waits_while_paused_then_plays_in_order_and_loops(new_station, folder):
    station = new_station("player")
    images = station.record(Image, "camera/image_raw")
    with Program(command("player_node", "player", video=folder, paused=True, loop=True)) as player:
        assert {image.data[0] for image in station.wait_for(lambda: images[2:])} == {0}
        station.set_parameter("player", "paused", False)
        station.wait_for(lambda: [image.data[0] for image in images].count(4) >= 2)
        station.set_parameter("player", "loop", False)
        assert player.process.wait(DEADLINE_S) == 0
    assert "0123401234" in "".join(str(image.data[0]) for image in images)
    assert (images[0].width, images[0].height, images[0].encoding) == (8, 6, "bgr8")


def number_in(image):
    return number_of(np.reshape(image.data, (image.height, image.width, 3)))


def test_frames_keep_their_own_times_and_damage_is_passed_over(new_station, tmp_path):
    times_s = [number / 50 for number in range(13)] + [1.5]
    video = spoil_packet(encode(tmp_path / "a.mp4", times_s, tuning="bframes=0"), 7)
    station = new_station("uneven")
    images = station.record(Image, "camera/image_raw")
    with Program(command("player_node", "uneven", video=str(video), paused=True)) as player:
        station.wait_for(lambda: images)
        station.set_parameter("player", "paused", False)
        station.wait_for(lambda: number_in(images[-1]) == 13)
        assert player.process.wait(DEADLINE_S) == 0
        assert "skipped frames 7 to 9" in player.log
    stamps_s = {number_in(image): to_ns(image.header.stamp) / NS_PER_S for image in images}
    assert {6, 12, 13} <= stamps_s.keys() <= {*range(7), *range(10, 14)}
    assert stamps_s[13] - stamps_s[12] > 0.6  # at the mean rate it would be 0.12


@pytest.mark.parametrize(("video", "cause"), [("", "-p video:=PATH"), ("nowhere.mp4", "nowhere.mp4 does not exist")])
def test_a_missing_video_stops_start_up_with_one_line(ros, video, cause):
    with Program(command("player_node", "player", video=video)) as player:
        assert player.process.wait(DEADLINE_S) == 1
        assert [cause in line for line in player.log.splitlines()] == [True]
