import csv
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from image_messages import compressed_image, raw_image
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.sources.bags.bag import is_bag, read_bag
from videos import overwrite

STORE = get_typestore(Stores.ROS2_JAZZY)
GREY = np.full((24, 32, 3), 90, np.uint8)
FORMS = [
    *((storage, mode) for storage in StoragePlugin for mode in (None, CompressionMode.FILE, CompressionMode.MESSAGE)),
    (StoragePlugin.MCAP, CompressionMode.STORAGE),
]


def write_bag(path, topics, storage=StoragePlugin.MCAP, has_stamps=True, compression=None):
    """Ten frames a second. A message may be given as its serialised bytes."""
    writer = Writer(path, version=9, storage_plugin=storage)
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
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
    assert [timed.time_s for timed in bag] == pytest.approx([0, 0.1, 0.2, 0.3])
    assert all(np.allclose(timed.frame.sample(Box(0, 0, 32, 24), (8, 8)), 90, atol=1) for timed in bag)


def test_a_storage_file_reads_without_its_folder(tmp_path):
    file = next(write_bag(tmp_path / "flight", {"/image": [raw_image(GREY)] * 2}).glob("*.mcap"))
    assert is_bag(file)
    assert len(list(read_bag(file, None))) == 2


def test_bad_frames_are_skipped_with_a_message(tmp_path, capsys):
    short = raw_image(GREY)
    short.data.pop()
    path = write_bag(tmp_path / "flight", {"/image": [raw_image(GREY), short, b"\0\1\0\0junk", raw_image(GREY)]})
    assert [timed.time_s for timed in read_bag(path, None)] == pytest.approx([0, 0.3])
    warnings = capsys.readouterr().err
    assert "message 1 of /image" in warnings
    assert "needs 2304 bytes, but it has 2303" in warnings
    assert "message 2 of /image" in warnings


def test_one_of_several_topics_must_be_named(tmp_path):
    path = write_bag(tmp_path / "flight", {"/front": [raw_image(GREY)], "/down": [compressed_image(GREY)] * 2})
    assert len(list(read_bag(path, "down"))) == 2
    with pytest.raises(ValueError, match="name one of /down, /front"):
        read_bag(path, None)
    with pytest.raises(ValueError, match="no images on /rear; it has some on /down, /front"):
        read_bag(path, "/rear")


def picture(number):
    return np.random.default_rng(number).integers(1, 64, (96, 128, 3), np.uint8)


def flight(path, storage, compression=None, count=40):
    """Its MCAP form has two chunks."""
    write_bag(path, {"/image": [raw_image(picture(n)) for n in range(count)]}, storage, compression=compression)
    return next(path.glob(f"{path.name}*"))


def numbers_in(bag):
    """By the stamps, with each frame checked against what was written."""
    frames = {(timed.stamp_ns - 10**9) // 10**8: timed.frame for timed in bag}
    assert all(np.array_equal(frame.sample(Box(0, 0, 128, 96), (128, 96)), picture(n)) for n, frame in frames.items())
    return list(frames)


@pytest.mark.parametrize(("storage", "compression"), FORMS)
@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_bag_that_lost_power_is_read_as_far_as_it_goes(tmp_path, capsys, storage, compression, has_metadata):
    file = flight(tmp_path / "flight", storage, compression)
    whole = file.read_bytes()
    if not has_metadata:
        (file.parent / "metadata.yaml").unlink()
    assert (is_bag(file.parent), numbers_in(read_bag(file.parent))) == (True, list(range(40)))
    for share in (0.3, 0.75, 0.99):
        file.write_bytes(whole[: int(share * len(whole))])
        capsys.readouterr()
        numbers = numbers_in(bag := read_bag(file.parent))
        assert numbers == list(range(bag.frame_count))
        assert len(numbers) > 40 * share - 9
        assert [f"{file} was cut short" in line for line in capsys.readouterr().err.splitlines()] == [True]
        bag.refuse_damage()


@pytest.mark.parametrize("compression", [None, CompressionMode.STORAGE])
def test_zeros_after_the_cut_are_no_picture(tmp_path, compression):
    file = flight(tmp_path / "flight", StoragePlugin.MCAP, compression)
    size = file.stat().st_size
    overwrite(file, size // 2, bytes(size))
    assert 10 < len(numbers_in(read_bag(file))) < 30


def test_a_split_bag_is_read_in_order_without_its_metadata(tmp_path):
    (tmp_path / "bag").mkdir()
    for part, count in ((10, 3), (9, 2)):
        flight(tmp_path / f"p{part}", StoragePlugin.MCAP, count=count).rename(tmp_path / "bag" / f"bag_{part}.mcap")
    (tmp_path / "bag" / "bag_11.mcap").touch()
    # The second file's first stamp lies before the first file's last, so that frame is dropped and keeps its number.
    assert [timed.number for timed in read_bag(tmp_path / "bag")] == [0, 1, 3, 4]
    (tmp_path / "bag" / "other_0.mcap").touch()
    with pytest.raises(ValueError, match="several bags"):
        read_bag(tmp_path / "bag")


def test_messages_still_in_sqlites_log_are_read_and_no_file_changes(tmp_path):
    file = flight(tmp_path / "flight", StoragePlugin.SQLITE3, count=4)
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        rows = database.execute("DELETE FROM messages WHERE id > 1 RETURNING *").fetchall()
        database.execute("PRAGMA journal_mode = WAL")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
        left = shutil.copytree(file.parent, tmp_path / "left")
    before = {path: path.read_bytes() for path in left.iterdir()}
    assert numbers_in(read_bag(left)) == [0, 1, 2, 3]
    assert {path: path.read_bytes() for path in left.iterdir()} == before


@pytest.mark.parametrize(("storage", "compression"), FORMS)
@pytest.mark.parametrize("share", [0, 0.0001, 0.002, 0.4, 0.9995])
def test_flipped_bytes_give_a_result_or_name_the_file(tmp_path, storage, compression, share):
    file = flight(tmp_path / "flight", storage, compression)
    at = int(share * file.stat().st_size)
    overwrite(file, at, bytes(255 - byte for byte in file.read_bytes()[at : at + 200]))
    try:
        outcome = len(list(bag := read_bag(file.parent)))
        bag.refuse_damage()
    except ValueError as error:
        outcome = str(error)
    assert file.name in outcome if isinstance(outcome, str) else outcome > 0


def test_the_chunks_after_a_damaged_one_are_read(tmp_path):
    file = flight(tmp_path / "flight", StoragePlugin.MCAP, CompressionMode.STORAGE)
    overwrite(file, file.read_bytes().index(b"\x28\xb5\x2f\xfd"), bytes(200))
    bag = read_bag(file.parent)
    assert numbers_in(bag) == list(range(29, 40))
    with pytest.raises(ValueError, match=r"flight\.mcap is damaged"):
        bag.refuse_damage()


@pytest.mark.parametrize("text", ["", "[", "rosbag2_bagfile_information: 3"])
def test_broken_metadata_is_done_without(tmp_path, capsys, text):
    flight(tmp_path / "flight", StoragePlugin.MCAP, count=2).with_name("metadata.yaml").write_text(text)
    assert numbers_in(read_bag(tmp_path / "flight")) == [0, 1]
    assert "no readable metadata.yaml" in capsys.readouterr().err


@pytest.mark.parametrize("encode", [compressed_image, lambda picture: raw_image(picture, "nv12")])
def test_the_track_command_replays_a_flight(tmp_path, easy_scene, capsys, encode):
    path = write_bag(tmp_path / "flight", {"/image": [encode(easy_scene.frame(index)) for index in range(20)]})
    assert not main(["track", str(path), "--box", ",".join(map(str, easy_scene.box(0)))])
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert len(rows) == 20
    assert Box(*(float(rows[-1][name]) for name in Box._fields)).overlap(easy_scene.box(19)) > 0.5
