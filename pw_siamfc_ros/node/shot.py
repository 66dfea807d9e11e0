"""One frame, as the node holds it."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from pw_siamfc_ros.camera.clock import to_ns
from pw_siamfc_ros.camera.encodings import image_planes
from pw_siamfc_ros.camera.messages import read_frame
from pw_siamfc_ros.camera.yuv import YuvFrame, view_i420
from pw_siamfc_ros.tracking.frame import Frame

MESSAGE_OVERHEAD_BYTES = 1000
LEAST_BYTES_TO_SHRINK = 500_000
TO_I420 = {
    "bgr8": cv2.COLOR_BGR2YUV_I420,
    "rgb8": cv2.COLOR_RGB2YUV_I420,
    "bgra8": cv2.COLOR_BGRA2YUV_I420,
    "rgba8": cv2.COLOR_RGBA2YUV_I420,
}


class Shot:
    """An image message that has been checked, but not decoded."""

    def __init__(self, message: Any, size: tuple[int, int], time_s: float) -> None:
        self.header, self.stamp_ns = message.header, to_ns(message.header.stamp)
        self.size, self.time_s = size, time_s
        self.byte_count = len(message.data) + MESSAGE_OVERHEAD_BYTES
        self.on_show = False  # an operator may be looking at it
        self._content = message
        self.may_halve = self.byte_count >= LEAST_BYTES_TO_SHRINK and hasattr(message, "encoding")

    def read(self) -> Frame:
        """ValueError if it does not decode."""
        if isinstance(self._content, YuvFrame):
            return self._content
        return view_i420(self._content) if isinstance(self._content, np.ndarray) else read_frame(self._content)

    def shrink(self) -> None:
        """Halves a large colour frame's memory, by keeping its colour at half resolution as video does."""
        conversion = TO_I420.get(getattr(self._content, "encoding", ""))
        if conversion and self.byte_count >= LEAST_BYTES_TO_SHRINK and not any(side % 2 for side in self.size):
            self._content = cv2.cvtColor(image_planes(self._content)[0], conversion)
            self.byte_count = self._content.nbytes + MESSAGE_OVERHEAD_BYTES

    def halve(self) -> None:
        """Quarters a large colour frame's memory, by keeping all of it at half resolution."""
        frame, self.may_halve = self.read(), False
        if isinstance(frame, YuvFrame):
            self._content = frame.halved()
            self.byte_count = self._content.byte_count + MESSAGE_OVERHEAD_BYTES
