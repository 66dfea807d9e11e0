"""`sensor_msgs/CompressedImage`, as JPEG or PNG."""

from __future__ import annotations

import struct
from contextlib import suppress
from typing import Any, NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.imaging.encodings import ENCODINGS, check_size
from pw_siamfc_ros.imaging.frame import Frame

JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
PNG_START, PNG_END = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"IEND"
JPEG_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
JPEG_SEGMENT_MARKERS = frozenset(range(0xC0, 0xFF)) - frozenset(range(0xD0, 0xDB))
MAX_JPEG_SEGMENTS = 1024  # far more than a camera writes; bounds the time that a broken frame takes


class Header(NamedTuple):
    size: tuple[int, int]
    picture: bytes  # the coded pixels, without the comments and times that come before them


def file_type(data: Any) -> str | None:
    """JPEG or PNG, for bytes that begin as such a file does."""
    start = bytes(data[: len(PNG_START)])
    if start.startswith(JPEG_START):
        with suppress(ValueError, struct.error):
            _find_jpeg_frame(bytes(data))
            return "JPEG"
    return "PNG" if start == PNG_START else None


def is_cut_jpeg(data: bytes) -> bool:
    """A decoder would fill the missing rows with grey, and the target would seem to vanish."""
    return file_type(data) == "JPEG" and data.rfind(JPEG_END, _find_jpeg_frame(data)) < 0


def read_header(image: Any) -> Header:
    """Refuses a huge or cut picture without decoding it."""
    data = bytes(image.data)
    try:
        if data.startswith(JPEG_START):
            offset = _find_jpeg_frame(data)
            height, width = struct.unpack_from(">HH", data, offset + 5)
            end = JPEG_END
        elif data.startswith(PNG_START):
            offset = len(PNG_START)
            width, height = struct.unpack_from(">II", data, offset)
            offset, end = max(data.find(b"IDAT"), offset), PNG_END
        else:
            raise ValueError(f"the {len(data)} bytes of a {image.format!r} image are neither JPEG nor PNG")
    except struct.error:
        raise ValueError(f"a compressed image of {len(data)} bytes ends inside its header") from None
    check_size(width, height)
    if (last := data.rfind(end, offset)) < 0:
        raise ValueError(f"a compressed {width}x{height} image is cut short at {len(data)} bytes")
    return Header((width, height), data[offset:last])


def decode_image(image: Any) -> Frame:
    width, height = read_header(image).size
    pixels = cv2.imdecode(np.frombuffer(image.data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError(f"a compressed {width}x{height} image of {len(image.data)} bytes does not decode")
    pixels = np.atleast_3d(pixels)
    # image_transport writes the format as "rgb8; jpeg compressed bgr8", and leaves the end off if it did not convert.
    stored = image.format.partition("compressed")[2].strip() or image.format.partition(";")[0].strip()
    if pixels.shape[2] > 1:
        family = ("rgb" if "compressed rgb" in image.format else "bgr") + "a" * (pixels.shape[2] == 4)
    elif stored.startswith("bayer_") and stored in ENCODINGS:
        family = stored.rstrip("168")
    else:
        family = "mono"
    return ENCODINGS[f"{family}{8 * pixels.itemsize}"].view(pixels)


def _find_jpeg_frame(data: bytes) -> int:
    """Steps from segment to segment: a search for the marker could find an embedded thumbnail's."""
    offset = len(JPEG_START)
    for _ in range(MAX_JPEG_SEGMENTS):
        lead, marker, length = struct.unpack_from(">BBH", data, offset)
        if lead == marker == 0xFF:  # a fill byte
            offset += 1
        elif lead != 0xFF or marker not in JPEG_SEGMENT_MARKERS:
            break
        elif marker in JPEG_FRAME_MARKERS:
            return offset
        else:
            offset += 2 + length
    raise ValueError(f"a JPEG image's header is broken at byte {offset}")
