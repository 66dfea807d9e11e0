import csv
import io
from itertools import islice

import cv2
import numpy as np
import pytest

from full_disk import room_for
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.evaluation.runs import run_tracker
from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.tracking import Box, MultiTracker, Tracker
from tabletop import badge, land, picture, stripes
from videos import TWO_RATES_S, encode, spoil_packet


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


def write_bag(path, images, encoding):
    """`images` are by their numbers, at 25 Hz."""
    from rosbags.rosbag2 import Writer
    from rosbags.typesys import Stores, get_typestore

    store, kind = get_typestore(Stores.ROS2_HUMBLE), "sensor_msgs/msg/Image"
    with Writer(path, version=8) as bag:
        connection = bag.add_connection("/camera", kind, typestore=store)
        for index, pixels in images.items():
            stamp = store.types["builtin_interfaces/msg/Time"](1_800_000_000, 1 + index * 40_000_000)
            header, data = store.types["std_msgs/msg/Header"](stamp, "camera"), pixels.ravel().view(np.uint8)
            image = store.types[kind](header, 240, 320, encoding, 0, len(data) // 240, data)
            bag.write(connection, 50 * 10**9 + stamp.nanosec, store.serialize_cdr(image, kind))
    return path


def test_replays_a_bag_at_its_own_times(track, small_scene, tmp_path, capsys):
    bag = write_bag(tmp_path / "flight", {index: small_scene.frame(index) for index in (0, 1, 3)}, "bgr8")
    assert track(bag, "--topic", "/camera", "--annotated", tmp_path / "out.mp4") == 0
    text = capsys.readouterr().out
    rows = columns(text, "time_s", "x", "y")
    assert rows[:, 0] == pytest.approx([0, 0.04, 0.12])
    assert rows[:, 0] == pytest.approx(open_video(tmp_path / "out.mp4").times_s)
    assert rows[:, 1:] == pytest.approx(small_scene.boxes[[0, 1, 3], :2], abs=6)
    stamps = [line.split(",")[8] for line in text.splitlines()]
    assert stamps == ["stamp", "1800000000.000000001", "1800000000.040000001", "1800000000.120000001"]


@pytest.mark.parametrize(("suffix", "encoding", "channels"), [(".tif", "mono16", 2), (".png", "bgr16", slice(None))])
def test_16_bit_images_give_the_rows_of_a_bag(track, small_scene, tmp_path, capsys, suffix, encoding, channels):
    images = {index: 7000 + 2 * small_scene.frame(index)[..., channels].astype(np.uint16) for index in range(8)}
    for index, pixels in images.items():
        cv2.imwrite(str(tmp_path / f"{index}{suffix}"), pixels)
    assert track(tmp_path, "--fps", 25) == 0
    of_folder = capsys.readouterr().out
    assert track(write_bag(tmp_path / "flight", images, encoding)) == 0
    assert of_folder.splitlines() == [line.rpartition(",")[0] for line in capsys.readouterr().out.splitlines()]
    assert of_folder.count("TRACKING") == 8


def test_goes_on_past_damage_with_true_numbers_and_times(track, small_scene, tmp_path, capsys):
    pictures = list(islice(small_scene, 40))
    video = spoil_packet(encode(tmp_path / "a.mp4", TWO_RATES_S, pictures, tuning="bframes=0"), 17)
    assert track(video, "--start", 12, frame=12) == 0
    rows, numbers = columns(capsys.readouterr().out, "frame", "time_s"), [*range(12, 17), *range(20, 40)]
    assert rows == pytest.approx(np.array([[number, TWO_RATES_S[number]] for number in numbers]))
    assert track(video, "--start", 18, frame=18) == 1
    assert "--start 20" in capsys.readouterr().err


@pytest.mark.parametrize(("option", "name", "room"), [("-o", "boxes.csv", 300), ("--annotated", "out.mp4", 9000)])
def test_a_full_disk_fails_the_command(track, images, tmp_path, capsys, option, name, room):
    with room_for(room):
        assert track(images, option, tmp_path / name) == 1
    assert f"cannot write {tmp_path / name}" in capsys.readouterr().err


def test_a_video_that_cannot_start_leaves_the_old_table(track, images, tmp_path):
    (tmp_path / "old.csv").write_text("earlier")
    with room_for(200):  # enough for a row, and not for an AVI's header
        assert track(images, "-o", tmp_path / "old.csv", "--annotated", tmp_path / "out.avi") == 1
    assert (tmp_path / "old.csv").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["images", "old.csv"]


def test_ctrl_c_keeps_the_rows_and_frames_so_far(track, images, tmp_path, monkeypatch):
    def update_until_five_rows(*arguments, update=MultiTracker.update, **keywords):
        if (tmp_path / "boxes.csv").read_text().count("TRACKING") == 5:
            raise KeyboardInterrupt
        return update(*arguments, **keywords)

    monkeypatch.setattr(MultiTracker, "update", update_until_five_rows)
    assert track(images, "-o", tmp_path / "boxes.csv", "--annotated", tmp_path / "out.mp4") == 130
    assert (
        len(columns((tmp_path / "boxes.csv").read_text(), "frame")) == len(list(open_video(tmp_path / "out.mp4"))) == 5
    )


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


def test_says_once_where_it_gave_up(track, images, capsys):
    for index in range(3, 9):
        cv2.imwrite(str(images / f"{index}.png"), np.zeros((240, 320, 3), np.uint8))
    assert track(images, "--give-up-s", 0.09) == 0
    table, warnings = capsys.readouterr()
    assert (table.count("TRACKING"), warnings.count("gave up at frame 6")) == (3, 1)


def test_each_box_and_point_is_a_target_with_an_id(tmp_path, capsys):
    for step in range(10):
        image = picture((badge(), 40 + step, 40), (stripes(), 240, 170 - step), ground=land())
        cv2.imwrite(str(tmp_path / f"{step}.png"), image)
    assert main(["track", str(tmp_path), "--point", "258,184", "--box", "28,28,58,58", "--snap"]) == 0
    rows = columns(capsys.readouterr().out, "id", "x", "y", "width", "height")
    assert rows[:, 0].tolist() == [1, 2] * 10
    truths = Box(240, 161, 32, 32), Box(49, 40, 32, 32)
    assert all(truth.overlap(Box(*row[1:])) > 0.6 for truth, row in zip(truths, rows[-2:], strict=True))


@pytest.mark.parametrize(
    ("picks", "cause"), [([], "--box X,Y,W,H or --point"), (["--box", "9,9,40,40"] * 2, "track 1 already")]
)
def test_no_target_or_the_same_one_twice_is_refused(images, capsys, picks, cause):
    assert main(["track", str(images), *picks]) == 1
    assert cause in capsys.readouterr().err
