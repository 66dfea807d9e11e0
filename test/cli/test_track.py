import csv
import io
from itertools import islice

import cv2
import numpy as np
import pytest
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore

from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.evaluation.runs import run_tracker
from pw_siamfc_ros.media.video import open_video
from pw_siamfc_ros.tracking import Tracker


@pytest.fixture
def images(tmp_path, small_scene):
    (tmp_path / "images").mkdir()
    for index, frame in enumerate(islice(small_scene, 12)):
        cv2.imwrite(str(tmp_path / "images" / f"{index}.png"), frame)
    return tmp_path / "images"


@pytest.fixture
def track(small_scene):
    def run(source, *options, frame=0):
        return main(["track", str(source), "--box", ",".join(map(str, small_scene.box(frame))), *map(str, options)])

    return run


def columns(text, *names):
    return np.array([[row[name] for name in names] for row in csv.DictReader(io.StringIO(text))], float)


def test_gives_the_boxes_of_the_python_api_and_a_video(track, images, small_scene, tmp_path):
    assert track(images, "-o", tmp_path / "new" / "boxes.csv", "--annotated", tmp_path / "out.mp4") == 0
    expected = run_tracker(Tracker(), open_video(images), small_scene.box(0), 30).boxes
    text = (tmp_path / "new" / "boxes.csv").read_text()
    assert columns(text, "x", "y", "width", "height") == pytest.approx(expected, abs=0.01)
    assert text.count("TRACKING") == open_video(tmp_path / "out.mp4").frame_count == 12


def test_starts_on_a_later_frame_at_a_given_rate(track, images, capsys):
    assert track(images, "--start", 10, "--fps", 10, frame=10) == 0
    assert columns(capsys.readouterr().out, "frame", "time_s").tolist() == [[10, 1.0], [11, 1.1]]
    assert track(images, "--start", 12) == 1
    assert "has no frame 12" in capsys.readouterr().err


def test_replays_a_bag_at_its_own_times(track, small_scene, tmp_path, capsys):
    store, kind = get_typestore(Stores.ROS2_HUMBLE), "sensor_msgs/msg/Image"
    with Writer(tmp_path / "flight", version=8) as bag:
        connection = bag.add_connection("/camera", kind, typestore=store)
        for index in (0, 1, 3):
            stamp = store.types["builtin_interfaces/msg/Time"](50, index * 40_000_000)
            header = store.types["std_msgs/msg/Header"](stamp, "camera")
            image = store.types[kind](header, 240, 320, "bgr8", 0, 960, small_scene.frame(index).ravel())
            bag.write(connection, 50 * 10**9 + stamp.nanosec, store.serialize_cdr(image, kind))
    assert track(tmp_path / "flight", "--topic", "/camera", "--annotated", tmp_path / "out.mp4") == 0
    rows = columns(capsys.readouterr().out, "time_s", "x", "y")
    assert rows[:, 0] == pytest.approx([0, 0.04, 0.12])
    assert rows[:, 1:] == pytest.approx(small_scene.boxes[[0, 1, 3], :2], abs=6)


def test_never_overwrites_its_input(track, images, tmp_path, capsys):
    video = tmp_path / "in.mp4"
    assert track(images, "--annotated", video) == 0
    (tmp_path / "link.mp4").symlink_to(video)
    before = video.read_bytes(), (images / "3.png").read_bytes()
    assert track(video, "--annotated", tmp_path / "link.mp4") == track(video, "-o", video) == 1
    assert track(images, "-o", images / "3.png") == 1
    assert capsys.readouterr().err.count("would overwrite the input") == 3
    assert (video.read_bytes(), (images / "3.png").read_bytes()) == before


def test_a_bad_box_leaves_an_earlier_output_alone(images, tmp_path, capsys):
    (tmp_path / "boxes.csv").write_text("earlier")
    assert main(["track", str(images), "--box", "900,0,9,9", "-o", str(tmp_path / "boxes.csv")]) == 1
    assert "outside" in capsys.readouterr().err
    assert (tmp_path / "boxes.csv").read_text() == "earlier"
