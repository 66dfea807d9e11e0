"""Which way up a photo was when its labels were drawn. Some tools obey its EXIF orientation, and some do not."""

from __future__ import annotations

import warnings
from enum import Enum
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

_QUARTER_TURNS = (5, 6, 7, 8)
_OTHER_CHANGES = (2, 3, 4)  # mirrored, or upside down
_SLACK_PX = 2


class Labelled(Enum):
    ALIKE = "the photo is stored upright"
    UPRIGHT = "as a viewer shows it"
    STORED = "as its pixels are stored"
    UNKNOWN = "either"
    OTHER_SIZE = "on a picture of another size"


def how_labelled(path: Path, listed_size: tuple[float, float] | None, boxes: np.ndarray) -> Labelled:
    """By the listed size, or without one by where the boxes fit. Only the file's header is read."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of large photos, and of damaged EXIF
            with Image.open(path) as image:
                size, exif = image.size, Image.Exif()
                exif.load(image.info.get("exif", b""))  # getexif() would decode a PNG
                orientation = exif.get(ExifTags.Base.Orientation)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return Labelled.ALIKE  # whoever decodes it reports that
    sizes = np.array([size, size[::-1] if orientation in _QUARTER_TURNS else size])
    if listed_size:
        as_stored, upright = (np.abs(sizes - listed_size) <= _SLACK_PX).all(axis=1)
        if not (as_stored or upright):
            return Labelled.OTHER_SIZE
    else:
        as_stored, upright = ((boxes[:, :2] + boxes[:, 2:]).max(axis=0) <= sizes + _SLACK_PX).all(axis=1)
    if as_stored != upright:
        return Labelled.STORED if as_stored else Labelled.UPRIGHT
    return Labelled.UNKNOWN if orientation in _QUARTER_TURNS + _OTHER_CHANGES else Labelled.ALIKE
