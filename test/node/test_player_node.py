import pytest

pytest.importorskip("rclpy")

import cv2
import numpy as np
from sensor_msgs.msg import Image

from rig.programs import Program, command
from rig.station import DEADLINE_S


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


@pytest.mark.parametrize(("video", "cause"), [("", "-p video:=PATH"), ("nowhere.mp4", "nowhere.mp4 does not exist")])
def test_a_missing_video_stops_start_up_with_one_line(ros, video, cause):
    with Program(command("player_node", "player", video=video)) as player:
        assert player.process.wait(DEADLINE_S) == 1
        assert [cause in line for line in player.log.splitlines()] == [True]
