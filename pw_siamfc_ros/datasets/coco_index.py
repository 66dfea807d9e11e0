"""Streams a COCO JSON file into SQLite, which joins annotations to their images on disk, so memory stays flat."""

from __future__ import annotations

import codecs
import math
import re
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import ijson

_FLAG_WORDS = {"true": 1, "false": 0, "none": 0, "": 0}


def fill_index(index: sqlite3.Connection, path: Path) -> None:
    index.execute("CREATE TABLE images (id TEXT PRIMARY KEY, file TEXT, listed_width, listed_height, labelled)")
    index.execute("CREATE TABLE boxes (image TEXT, x, y, width, height)")
    try:
        index.executemany("INSERT INTO images VALUES (?, ?, ?, ?, NULL)", _rows(path, "images", _image))
        index.executemany("INSERT INTO boxes VALUES (?, ?, ?, ?, ?)", _rows(path, "annotations", _box))
    except sqlite3.IntegrityError:
        raise ValueError(f"{path} is not in COCO's format: two images have the same id") from None
    except (ijson.JSONError, UnicodeError) as error:
        raise ValueError(f"{path} is not in COCO's format: it is not valid JSON in UTF-8: {_gist(error)}") from None
    index.execute("CREATE INDEX by_image ON boxes (image)")


def _gist(error: Exception) -> str:
    """The parser's complaint and the text around it, without its arrow."""
    return " ".join(str(error).partition("(right here)")[0].split())


def _rows(path: Path, key: str, convert: Callable[[dict[str, Any]], tuple | None]) -> Iterator[tuple]:
    with path.open("rb") as file:
        file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)  # ijson takes bytes, and no byte-order mark
        for number, item in enumerate(ijson.items(file, f"{key}.item", use_float=True)):
            try:
                row = convert(item)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                fault = f"it has no {error}" if isinstance(error, KeyError) else error
                raise ValueError(f"{path} is not in COCO's format: {key}[{number}]: {fault}") from None
            if row:
                yield row


def _image(image: dict[str, Any]) -> tuple:
    size = (float(image.get(side) or 0) for side in ("width", "height"))
    return _id(image["id"]), image["file_name"].replace("\\", "/"), *size


def _box(label: dict[str, Any]) -> tuple | None:
    crowd, given = str(label.get("iscrowd")).strip().lower(), label.get("bbox")
    if not given or float(_FLAG_WORDS.get(crowd, crowd)):
        return None
    try:
        box = [float(value) for value in (re.findall(r"[^\s,\[\]]+", given) if isinstance(given, str) else given)]
    except (TypeError, ValueError):
        box = []
    if len(box) != 4 or not all(map(math.isfinite, box)):
        raise ValueError(f"its bbox must be four finite numbers, not {str(given)[:60]}")
    return _id(label["image_id"]), *box


def _id(value: object) -> str:
    """7, 7.0, "7" and "007" are one id."""
    text = str(value).strip()
    whole = re.fullmatch(r"(\d+)(\.0*)?", text)
    return str(int(whole[1])) if whole else text
