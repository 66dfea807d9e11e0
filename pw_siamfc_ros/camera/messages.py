"""Either kind of image message. Both functions raise ValueError, with the cause, for a malformed one."""

from __future__ import annotations

from typing import Any

from pw_siamfc_ros.camera.compressed import compressed_size, decode_image
from pw_siamfc_ros.camera.encodings import view_image
from pw_siamfc_ros.tracking.frame import Frame

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")


def read_frame(message: Any) -> Frame:
    return view_image(message) if hasattr(message, "encoding") else decode_image(message)


def read_size(message: Any) -> tuple[int, int]:
    """Width and height, without the cost of decoding."""
    if hasattr(message, "encoding"):
        frame = view_image(message)
        return frame.width, frame.height
    return compressed_size(message)
