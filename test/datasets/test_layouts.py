import json
from importlib.resources import files

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.datasets.lasot_split import published_split
from pw_siamfc_ros.datasets.layouts import find_sequences, list_sequences
from pw_siamfc_ros.datasets.uav123 import frame_range
from pw_siamfc_ros.datasets.uav123_ranges import FRAME_RANGES

TRUTH = "1,2,3,4\nNaN,NaN,NaN,NaN\n5,6,7,8\n"


def lay_out(root, images, texts, numbers=(1, 2, 3)):
    """Each image is as bright as its number, modulo 256."""
    for number in numbers:
        (root / images).parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(root / images.format(number)), np.full((8, 8, 3), number % 256, np.uint8))
    for name, text in texts.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("name", "fps", "images", "truth"),
    [
        ("bike1", 30, "data_seq/UAV123/bike1/{:06}.jpg", "anno/UAV123/bike1.txt"),
        (
            "car1_s",
            10,
            "UAV123_10fps/data_seq/UAV123_10fps/car1_s/{:06}.jpg",
            "UAV123_10fps/anno/UAV123_10fps/car1_s.txt",
        ),
        ("Animal1", 30, "Animal1/img/{:05}.jpg", "Animal1/groundtruth_rect.txt"),
        ("S0101", 30, "UAV-benchmark-S/S0101/img{:06}.jpg", "UAV-benchmark-SOT_v1.0/anno/S0101_gt.txt"),
        ("S0101", 30, "S0101/img{:06}.jpg", "UAV-benchmark-SOT_v1.0/anno/S0101_gt.txt"),
        ("S0101", 30, "S0101/img{:06}.jpg", "S0101/S0101_gt.txt"),
        ("uav0000011_00000_s", 30, "sequences/uav0000011_00000_s/img{:07}.jpg", "annotations/uav0000011_00000_s.txt"),
        ("mine", 30, "mine/{}.png", "mine/groundtruth.txt"),
        ("mine", 30, "mine/IMG/{}.png", "mine/GroundTruth.TXT"),
        ("mine", 30, "mine/{}.png", "mine/groundtruth.csv"),
        ("S0101", 30, "S0101/img{:06}.jpg", "UAV-benchmark-SOT_v1.0/anno/S0101_GT.TXT"),
    ],
)
def test_each_layout_gives_the_same_sequence(tmp_path, name, fps, images, truth):
    lay_out(tmp_path, images, {truth: TRUTH})
    (sequence,) = find_sequences(tmp_path)
    assert (sequence.name, sequence.fps) == (name, fps)
    np.testing.assert_array_equal(sequence.boxes, [[1, 2, 3, 4], [np.nan] * 4, [5, 6, 7, 8]])
    assert [frame[0, 0, 0] for frame in sequence.frames()] == [1, 2, 3]
    assert next(sequence.frames(2))[0, 0, 0] == 3


def test_got10k_has_absence_labels_and_an_unlabelled_test_split(tmp_path):
    train, test = "train/GOT-10k_Train_000001", "test/GOT-10k_Test_000001"
    lay_out(tmp_path / train, "{:08}.jpg", {"groundtruth.txt": "1,2,3,4\n" * 3, "absence.label": "0\n0\n1\n"})
    lay_out(tmp_path / test, "{:08}.jpg", {"groundtruth.txt": "1,2,3,4\n"})
    (sequence,) = find_sequences(tmp_path)
    assert (sequence.fps, sequence.visible.tolist()) == (10, [True, True, False])


def test_lasot_has_two_kinds_of_absence_and_empty_boxes(tmp_path):
    labels = {"full_occlusion.txt": "0,1,0,0", "out_of_view.txt": "0,0,1,0"}
    texts = {"groundtruth.txt": "1,2,3,4\n" * 3 + "0,0,0,0", **labels}
    lay_out(tmp_path / "car" / "car-1", "img/{:08}.jpg", texts, numbers=range(4))
    (sequence,) = find_sequences(tmp_path)
    assert (sequence.name, sequence.visible.tolist()) == ("car-1", [True, False, False, False])


def test_a_part_of_a_uav123_flight_takes_its_own_frames(tmp_path):
    texts = {"anno/UAV123_10fps/car16_2.txt": "1,2,3,4\n" * 527, "anno/UAV123_10fps/att/car16_2.txt": "0,1"}
    lay_out(tmp_path, "data_seq/UAV123_10fps/car16/{:06}.jpg", texts, numbers=range(1, 670))
    (sequence,) = find_sequences(tmp_path)
    assert (next(sequence.frames(0))[0, 0, 0], next(sequence.frames(526))[0, 0, 0]) == (139, 665 % 256)


def test_uav123_ranges_are_the_toolkits():
    toolkit = json.loads((files("got10k") / "datasets" / "uav123.json").read_text())["UAV123"]
    assert {name: (each["start_frame"], each["end_frame"]) for name, each in toolkit.items()} == FRAME_RANGES


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [("bird1_2", 259, 493), ("bird1_3", 525, 813), ("uav1_3", 825, 1157), ("car6_5", 1309, 1621), ("car1_s", 1, 492)],
)
def test_10fps_ranges_are_those_of_the_authors_config(name, first, last):
    assert frame_range(name, 3) == range(first, last + 1)


def test_a_wrong_count_names_the_file(tmp_path):
    lay_out(tmp_path, "{}.jpg", {"groundtruth.txt": TRUTH}, numbers=(1, 2))
    with pytest.raises(ValueError, match=r"groundtruth\.txt has 3 boxes for 2 frames"):
        list(find_sequences(tmp_path))


def test_a_folder_without_sequences_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no labelled sequences"):
        list(find_sequences(tmp_path))


def test_real_clips_keep_their_own_frame_rate(aerial):
    rates = {(sequence.name.partition("_")[0], sequence.fps) for sequence in find_sequences(aerial)}
    assert rates == {("uav123", 10), ("dtb70", 30), ("uavdt", 30)}


def test_a_faulty_sequence_is_named_and_the_others_are_read(tmp_path, capsys):
    truths = {"a": TRUTH[:-8], "b": TRUTH, "c": TRUTH + "oops", "d": "0,0,0,0\n" * 3, "e": None, "f": TRUTH}
    for name, truth in truths.items():
        lay_out(tmp_path / name, "{}.jpg", {"groundtruth.txt": truth} if truth else {})
    assert [sequence.name for sequence in find_sequences(tmp_path)] == ["b", "f"]
    faults = {"a": "2 boxes for 3 frames", "c": "line 4", "d": "absent in every frame", "e": "no groundtruth.txt"}
    for line, (name, fault) in zip(capsys.readouterr().err.splitlines(), faults.items(), strict=True):
        assert f"{name} is left out" in line
        assert fault in line


def test_nothing_usable_is_one_error(tmp_path, capsys):
    for name in "ab":
        lay_out(tmp_path / name, "{}.jpg", {"groundtruth.txt": TRUTH}, numbers=(1, 2))
    with pytest.raises(ValueError, match=r"none of the 2 sequences is usable.*3 boxes for 2 frames"):
        list(find_sequences(tmp_path))
    assert not capsys.readouterr().err


def test_lasots_split_is_the_toolkits():
    toolkit = json.loads((files("got10k") / "datasets" / "lasot.json").read_text())
    assert {published_split(name) for name in toolkit["test"]} == {"test"}
    assert {published_split(name) for name in toolkit["train"]} == {"training"}
    assert (published_split("atv-3"), published_split("flight-2")) == ("test", None)


def test_lists_beside_the_data_come_before_the_published_split(tmp_path):
    for number in (1, 2, 3, 6, 11):
        lay_out(tmp_path / "car" / f"car-{number}", "img/{}.jpg", {"groundtruth.txt": TRUTH, "out_of_view.txt": "0"})
    (tmp_path / "Testing_Set.txt").write_text("\ufeffcar-1\r\ncar/car-3")
    (tmp_path / "training_set.txt").write_text("car-2\ncar-3\n")
    splits = [each.split for each in list_sequences(tmp_path / "car")]
    assert splits == ["test", "training", "test", "test", "training"]


def test_uavdt_hides_no_data_set_that_lies_beside_it(tmp_path, capsys):
    lay_out(tmp_path, "UAV-benchmark-S/S0101/img{}.jpg", {"UAV-benchmark-SOT_v1.0/anno/S0101_gt.txt": TRUTH})
    lay_out(tmp_path, "DTB70/Car/img/{}.jpg", {"DTB70/Car/groundtruth_rect.txt": TRUTH})
    assert [sequence.name for sequence in find_sequences(tmp_path)] == ["Car", "S0101"]
    assert not capsys.readouterr().err
