"""Stills labelled in COCO's JSON format."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

import ijson
import numpy as np

BOXES_BY_IMAGE = """
    SELECT file, x, y, width, height FROM images JOIN boxes ON boxes.image = images.id
    WHERE width > 0 AND height > 0 ORDER BY file, boxes.rowid
"""


def read_coco(json_path: str | Path, images: str | Path | None = None) -> Iterator[tuple[Path, np.ndarray]]:
    """Each image that has boxes, with its (n, 4) of x, y, width, height. Crowds and empty boxes are left out.

    `images` is by default `train2017/` for `annotations/instances_train2017.json`, or `images/`, or the file's folder.
    """
    json_path = Path(json_path)
    # Annotations come in any order. SQLite joins them to their images in a temporary file, so memory stays flat.
    with closing(sqlite3.connect("")) as index:
        _fill(index, json_path)
        first = index.execute("SELECT file FROM images").fetchone()
        if first is None:
            raise ValueError(f"{json_path} is not in COCO's format: it lists no images")
        folder = Path(images) if images else _find_images(json_path, first[0])
        for file, rows in groupby(index.execute(BOXES_BY_IMAGE), key=lambda row: row[0]):
            yield folder / file, np.array([row[1:] for row in rows], float)


def _fill(index: sqlite3.Connection, path: Path) -> None:
    index.execute("CREATE TABLE images (id TEXT PRIMARY KEY, file TEXT)")
    index.execute("CREATE TABLE boxes (image TEXT, x, y, width, height)")
    files = ((image["id"], image["file_name"]) for image in _stream(path, "images"))
    single = (label for label in _stream(path, "annotations") if label.get("bbox") and not label.get("iscrowd"))
    boxes = ((label["image_id"], *map(float, label["bbox"])) for label in single)
    try:
        index.executemany("INSERT INTO images VALUES (?, ?)", files)
        index.executemany("INSERT INTO boxes VALUES (?, ?, ?, ?, ?)", boxes)
    except (ijson.JSONError, sqlite3.DatabaseError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not in COCO's format: {error!r}") from None


def _stream(path: Path, key: str) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        yield from ijson.items(file, f"{key}.item", use_float=True)


def _find_images(json_path: Path, sample: str) -> Path:
    here, split = json_path.absolute().parent, json_path.stem.rpartition("_")[2]
    for root in (here, here.parent):
        for folder in (root / split, root / "images" / split, root / "images", root):
            if (folder / sample).is_file():
                return folder
    raise FileNotFoundError(f"{sample}, listed in {json_path}, is not near that file: name the folder of images")
