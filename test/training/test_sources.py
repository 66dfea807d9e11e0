from random import Random

import numpy as np
import pytest

from pw_siamfc_ros.media.video import VideoWriter
from pw_siamfc_ros.training.pictures import Pictures
from pw_siamfc_ros.training.sighting import Kind
from pw_siamfc_ros.training.sources import open_catalogue
from training_data import FRAMES, views, write_coco, write_pack, write_sequence


def got10k(root):
    folder = write_sequence(root / "train" / "GOT-10k_Train_000001", 0)
    (folder.parent / "list.txt").write_text(f"{folder.name}\n")
    (folder / "absence.label").write_text("0\n" * FRAMES)
    (folder / "cover.label").write_text("8\n" * FRAMES)
    return root


def lasot(root):
    folder = write_sequence(root / "car" / "car-1", 0, "img")
    for name in ("full_occlusion.txt", "out_of_view.txt"):
        (folder / name).write_text(",".join("0" * FRAMES))
    return root


def video(root):
    with VideoWriter(root / "flight" / "video.mp4", 10) as writer:
        for image, _ in views(0):
            writer.write(image)
    np.savetxt(root / "flight" / "groundtruth.txt", [box for _, box in views(0)], delimiter=",")
    return root


@pytest.mark.parametrize(
    "write", [got10k, lasot, video, lambda root: write_coco(root, 0), lambda root: write_pack(root / "a.zip", 0)]
)
def test_every_layout_gives_boxes_on_the_red_car(write, tmp_path):
    with open_catalogue([write(tmp_path)]) as catalogue:
        assert catalogue.size == FRAMES
        for identity in range(FRAMES):
            view = Pictures(cache_mb=1).view(catalogue.entry(identity).sighting)
            x, y, width, height = map(round, view.box)
            blue, _, red = view.pixels[y : y + height, x : x + width].mean((0, 1))
            assert red > blue + 25


def test_validation_data_is_never_drawn(tmp_path):
    data = [write_pack(tmp_path / "train.zip", 0), write_pack(tmp_path / "marked.zip", 1, kind=3)]
    with open_catalogue(data, [write_pack(tmp_path / "named.zip", 2)]) as catalogue:
        random = Random(0)
        drawn = [catalogue.draw(random, masked=index % 2 == 0) for index in range(200)]
        pictures = [entry.sighting.picture for entry in drawn] + [catalogue.partner(e, random).picture for e in drawn]
        assert {picture.path for picture in pictures} == {str(data[0])}
        assert len({catalogue.draw_from(Kind.VALIDATION, random).sighting.picture.path for _ in range(50)}) == 2


def test_bad_data_names_its_fault(tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    only_validation = write_pack(tmp_path / "held.zip", 0, kind=3)
    faults = {
        tmp_path / "gone": "does not exist",
        tmp_path / "cut.zip": "not a pack",
        only_validation: "no box to train",
    }
    for path, fault in faults.items():
        with pytest.raises((ValueError, OSError), match=fault), open_catalogue([path]):
            pass
