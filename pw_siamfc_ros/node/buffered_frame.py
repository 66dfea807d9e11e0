"""One frame, as the node holds it."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from pw_siamfc_ros.imaging.encodings import image_planes
from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.imaging.messages import read_frame
from pw_siamfc_ros.imaging.yuv import YuvFrame, view_i420
from pw_siamfc_ros.sources.clock import to_ns

MESSAGE_OVERHEAD_BYTES = 1000
LEAST_BYTES_TO_REDUCE = 500_000
TO_I420 = {
    "bgr8": cv2.COLOR_BGR2YUV_I420,
    "rgb8": cv2.COLOR_RGB2YUV_I420,
    "bgra8": cv2.COLOR_BGRA2YUV_I420,
    "rgba8": cv2.COLOR_RGBA2YUV_I420,
}


class BufferedFrame:
    """An image message that has been checked, but not decoded."""

    def __init__(self, message: Any, size: tuple[int, int], time_s: float) -> None:
        self.header, self.stamp_ns = message.header, to_ns(message.header.stamp)
        self.size, self.time_s = size, time_s
        self.byte_count = len(message.data) + MESSAGE_OVERHEAD_BYTES
        self.on_show = False  # an operator may be looking at it
        self._content = message
        is_large = self.byte_count >= LEAST_BYTES_TO_REDUCE and hasattr(message, "encoding")
        has_full_colour = is_large and message.encoding in TO_I420 and not any(side % 2 for side in size)
        self.reductions_left = is_large + has_full_colour

    def read(self) -> Frame:
        """ValueError if it does not decode."""
        if isinstance(self._content, YuvFrame):
            return self._content
        return view_i420(self._content) if isinstance(self._content, np.ndarray) else read_frame(self._content)

    def reduce(self) -> None:
        """First keeps a large colour frame's colour at half resolution, as video does; and then all of it."""
        self.reductions_left -= 1
        if self.reductions_left:
            self._content = cv2.cvtColor(image_planes(self._content)[0], TO_I420[self._content.encoding])
            self.byte_count = self._content.nbytes + MESSAGE_OVERHEAD_BYTES
        elif isinstance(frame := self.read(), YuvFrame):
            self._content = frame.halved()
            self.byte_count = self._content.byte_count + MESSAGE_OVERHEAD_BYTES
