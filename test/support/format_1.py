"""The frozen files of format 1, and what the release that wrote them read from them."""

import json
from pathlib import Path

import cv2

FILES = Path(__file__).resolve().parents[1] / "format_1" / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text())
SEARCH_SHIFT = (16, -8)


def names(suffix):
    return [name for name in EXPECTED if name.endswith(suffix)]


def picture():
    """The car is in its middle, at the size that a crop gives it."""
    return cv2.imread(str(FILES / "car.png"))


def crops(geometry):
    """The template and the search that the stored outputs belong to."""
    bgr = picture()
    for side, shift in ((geometry.template_size, (0, 0)), (geometry.search_size, SEARCH_SHIFT)):
        left, top = (len(bgr) // 2 - side // 2 + offset for offset in shift)
        yield bgr[None, top : top + side, left : left + side].copy()
