import csv

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from image_messages import compressed_image, raw_image
from pw_siamfc_ros.camera.bag import is_bag, read_bag
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.tracking.box import Box

STORE = get_typestore(Stores.ROS2_JAZZY)
GREY = np.full((24, 32, 3), 90, np.uint8)


def write_bag(path, topics, storage=StoragePlugin.MCAP, has_stamps=True):
    """Ten frames a second. A message may be given as its serialised bytes."""
    with Writer(path, version=9, storage_plugin=storage) as writer:
        for topic, images in topics.items():
            kind = f"sensor_msgs/msg/{'Image' if hasattr(images[0], 'encoding') else 'CompressedImage'}"
            connection = writer.add_connection(topic, kind, typestore=STORE)
            for index, image in enumerate(images):
                time_ns = 10**9 + index * 10**8
                stamp = STORE.types["builtin_interfaces/msg/Time"](*divmod(time_ns * has_stamps, 10**9))
                data = image
                if not isinstance(image, bytes):
                    fields = vars(image) | {"data": np.array(image.data, np.uint8)}
                    message = STORE.types[kind](header=STORE.types["std_msgs/msg/Header"](stamp, "camera"), **fields)
                    data = STORE.serialize_cdr(message, kind)
                writer.write(connection, time_ns, data)
    return path


@pytest.mark.parametrize("storage", list(StoragePlugin))
@pytest.mark.parametrize("has_stamps", [True, False])
def test_frames_come_with_their_times(tmp_path, storage, has_stamps):
    path = write_bag(tmp_path / "flight", {"/image": [raw_image(GREY, "yuyv")] * 4}, storage, has_stamps)
    bag = read_bag(path, None)
    assert (is_bag(path), is_bag(tmp_path), bag.frame_count, bag.fps) == (True, False, 4, pytest.approx(10))
    assert [time_s for time_s, _ in bag] == pytest.approx([0, 0.1, 0.2, 0.3])
    assert all(np.allclose(frame.sample(Box(0, 0, 32, 24), (8, 8)), 90, atol=1) for _, frame in bag)


def test_a_storage_file_reads_without_its_folder(tmp_path):
    file = next(write_bag(tmp_path / "flight", {"/image": [raw_image(GREY)] * 2}).glob("*.mcap"))
    assert is_bag(file)
    assert len(list(read_bag(file, None))) == 2


def test_bad_frames_are_skipped_with_a_message(tmp_path, caplog):
    short = raw_image(GREY)
    short.data.pop()
    path = write_bag(tmp_path / "flight", {"/image": [raw_image(GREY), short, b"\0\1\0\0junk", raw_image(GREY)]})
    assert [time_s for time_s, _ in read_bag(path, None)] == pytest.approx([0, 0.3])
    assert "message 1 of /image" in caplog.text
    assert "needs 2304 bytes, but it has 2303" in caplog.text
    assert "message 2 of /image" in caplog.text


def test_one_of_several_topics_must_be_named(tmp_path):
    path = write_bag(tmp_path / "flight", {"/front": [raw_image(GREY)], "/down": [compressed_image(GREY)] * 2})
    assert len(list(read_bag(path, "down"))) == 2
    with pytest.raises(ValueError, match="name one of /down, /front"):
        read_bag(path, None)
    with pytest.raises(ValueError, match="no images on /rear; it has some on /down, /front"):
        read_bag(path, "/rear")


@pytest.mark.parametrize("storage", list(StoragePlugin))
def test_a_cut_bag_is_named(tmp_path, storage):
    path = write_bag(tmp_path / "flight", {"/image": [raw_image(GREY)] * 20}, storage)
    file = next(path.glob("flight*"))
    file.write_bytes(file.read_bytes()[:9000])
    with pytest.raises(ValueError, match="flight is not a readable ROS 2 bag"):
        list(read_bag(path, None))


@pytest.mark.parametrize("encode", [compressed_image, lambda picture: raw_image(picture, "nv12")])
def test_the_track_command_replays_a_flight(tmp_path, easy_scene, capsys, encode):
    path = write_bag(tmp_path / "flight", {"/image": [encode(easy_scene.frame(index)) for index in range(20)]})
    assert not main(["track", str(path), "--box", ",".join(map(str, easy_scene.box(0)))])
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert len(rows) == 20
    assert Box(*(float(rows[-1][name]) for name in Box._fields)).overlap(easy_scene.box(19)) > 0.5
