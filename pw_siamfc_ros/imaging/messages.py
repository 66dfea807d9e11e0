"""Either kind of image message. Each function raises ValueError, with the cause, for a malformed one."""

from __future__ import annotations

from typing import Any

import numpy as np

from pw_siamfc_ros.imaging.compressed import decode_image, file_type, read_header
from pw_siamfc_ros.imaging.encodings import image_planes, view_image
from pw_siamfc_ros.imaging.frame import Frame

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")


def read_frame(message: Any) -> Frame:
    if not hasattr(message, "encoding"):
        return decode_image(message)
    if found := file_type(message.data):
        raise ValueError(
            f"an image labelled {message.encoding} holds a {found} file, not pixels: have the driver decode it "
            "(usb_cam: mjpeg2rgb in place of raw_mjpeg), or read its compressed topic"
        )
    return view_image(message)


def read_size(message: Any) -> tuple[int, int]:
    """Width and height, without the cost of decoding."""
    if hasattr(message, "encoding"):
        frame = read_frame(message)
        return frame.width, frame.height
    return read_header(message).size


def same_picture(one: Any, other: Any) -> bool:
    """Whether every pixel is the same, whatever the padding and the file's metadata."""
    if not hasattr(one, "encoding") or not hasattr(other, "encoding"):
        return hasattr(one, "encoding") == hasattr(other, "encoding") and read_header(one) == read_header(other)
    if one.encoding != other.encoding:
        return False
    pairs = list(zip(image_planes(one), image_planes(other), strict=True))
    # One row settles it for a live camera, so only a repeat is read whole.
    middle_rows = [plane[len(plane) // 2] for plane in pairs[0]]
    return np.array_equal(*middle_rows) and all(np.array_equal(*pair) for pair in pairs)
