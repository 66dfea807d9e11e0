import json
import tracemalloc

import pytest

from pw_siamfc_ros.datasets.coco import read_coco


def test_boxes_are_grouped_by_image_without_crowds_or_empty_ones(tmp_path):
    labels = [
        (1, [1, 2, 3, 4], 0),
        (2, [5, 6, 7.5, 8], 0),
        (1, [9, 9, 9, 9], 0),
        (2, [1, 1, 5, 5], 1),
        (3, [1, 1, 0, 5], 0),
    ]
    document = {
        "annotations": [{"image_id": image, "bbox": box, "iscrowd": crowd} for image, box, crowd in labels],
        "images": [{"id": number, "file_name": f"{number}.jpg"} for number in (1, 2, 3)],
    }
    for folder in ("annotations", "val2017"):
        (tmp_path / folder).mkdir()
    (tmp_path / "val2017" / "1.jpg").touch()
    (path := tmp_path / "annotations" / "instances_val2017.json").write_text(json.dumps(document))
    assert [(image, boxes.tolist()) for image, boxes in read_coco(path)] == [
        (tmp_path / "val2017" / "1.jpg", [[1, 2, 3, 4], [9, 9, 9, 9]]),
        (tmp_path / "val2017" / "2.jpg", [[5, 6, 7.5, 8]]),
    ]


def test_the_file_is_never_held_whole(tmp_path):
    images = [{"id": number, "file_name": f"{number}.jpg"} for number in range(10)]
    labels = [{"image_id": number % 10, "bbox": [1, 2, 3, 4], "note": "x" * 1000} for number in range(8000)]
    (path := tmp_path / "big.json").write_text(json.dumps({"images": images, "annotations": labels}))
    tracemalloc.start()
    count = sum(len(boxes) for _, boxes in read_coco(path, tmp_path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 8000
    assert peak < path.stat().st_size / 3


@pytest.mark.parametrize(
    "text",
    ['{"images": [{"id"', "[]", '{"images": [{"id": 1}]}', '{"images": [3]}', '{"annotations": [3]}',
     '{"annotations": [{"image_id": 1, "bbox": [1, 2]}]}'],
)  # fmt: skip
def test_other_files_are_refused_by_name(tmp_path, text):
    (tmp_path / "other.json").write_text(text)
    with pytest.raises(ValueError, match=r"other\.json is not in COCO's format"):
        list(read_coco(tmp_path / "other.json"))
