"""One frame, as the node holds it."""

from __future__ import annotations

from functools import partial
from typing import Any

import cv2

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.frame import ArrayFrame, Frame, ResizedFrame
from pw_siamfc_ros.imaging.messages import CheckedImage
from pw_siamfc_ros.imaging.yuv import YuvFrame, view_i420
from pw_siamfc_ros.sources.clock import to_ns

MESSAGE_OVERHEAD_BYTES = 1000
LEAST_BYTES_TO_REDUCE = 500_000
TO_I420: dict[str | None, int] = {
    "bgr8": cv2.COLOR_BGR2YUV_I420,
    "rgb8": cv2.COLOR_RGB2YUV_I420,
    "bgra8": cv2.COLOR_BGRA2YUV_I420,
    "rgba8": cv2.COLOR_RGBA2YUV_I420,
}


class BufferedFrame:
    """An image message that has been checked, but not decoded."""

    def __init__(self, message: Any, image: CheckedImage, time_s: float) -> None:
        self.header, self.stamp_ns = message.header, to_ns(message.header.stamp)
        self.size, self.time_s = image.size, time_s
        self.byte_count = len(message.data) + MESSAGE_OVERHEAD_BYTES
        self.on_show = False  # an operator may be looking at it
        self.read = image.read
        is_large = self.byte_count >= LEAST_BYTES_TO_REDUCE and image.encoding is not None
        has_full_colour = is_large and image.encoding in TO_I420 and not any(side % 2 for side in self.size)
        self._full_colour = image if has_full_colour else None
        self._is_grey = image.encoding in ("mono8", "mono16", "8UC1", "16UC1")
        self.reductions_left = is_large + has_full_colour

    def reduce(self) -> None:
        """First keeps a large colour frame's colour at half resolution, as video does; and then all of it."""
        self.reductions_left -= 1
        if image := self._full_colour:
            pixels = cv2.cvtColor(image.planes[0], TO_I420[image.encoding])
            self.read, self._full_colour = partial(view_i420, pixels), None
            self.byte_count = pixels.nbytes + MESSAGE_OVERHEAD_BYTES
        elif isinstance(frame := self.read(), YuvFrame):
            halved = frame.halved()
            self.read, self.byte_count = lambda: halved, halved.byte_count + MESSAGE_OVERHEAD_BYTES
        else:
            smaller, byte_count = _shrunk(frame, is_grey=self._is_grey)
            self.read, self.byte_count = lambda: smaller, byte_count + MESSAGE_OVERHEAD_BYTES


def _shrunk(frame: Frame, *, is_grey: bool) -> tuple[Frame, int]:
    """A grey picture, a mosaic or one of 16 bits at half the resolution, and the bytes that it then takes."""
    size = max(frame.width // 4, 1) * 2, max(frame.height // 4, 1) * 2
    pixels = frame.sample(Box(0, 0, frame.width, frame.height), size)
    if is_grey or pixels.itemsize > 1:
        pixels = cv2.extractChannel(pixels, 0) if is_grey else pixels
        return ResizedFrame(ArrayFrame(pixels), frame.width, frame.height), pixels.nbytes
    planes = view_i420(cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420))
    return ResizedFrame(planes, frame.width, frame.height), planes.byte_count
