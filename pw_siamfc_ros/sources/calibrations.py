"""A camera's `sensor_msgs/CameraInfo` messages, and which of them holds for a frame."""

from __future__ import annotations

import re
from collections import deque
from typing import Any

from pw_siamfc_ros.imaging.lens import Calibration
from pw_siamfc_ros.sources.clock import format_stamp, to_ns

REMEMBERED = 128  # seconds' worth, for frames that come later than their calibrations
_STEADY_S = 1.0


class CalibrationHistory:
    def __init__(self) -> None:
        self._newest_first: deque[tuple[int, Calibration]] = deque(maxlen=REMEMBERED)
        self._changed_s = 0.0

    def __len__(self) -> int:
        return len(self._newest_first)

    def add(self, info: Any, arrival_s: float) -> None:
        calibration = Calibration.of(info)
        if not self._newest_first or calibration != self._newest_first[0][1]:
            self._changed_s = arrival_s
        self._newest_first.appendleft((to_ns(info.header.stamp), calibration))

    def at(self, stamp_ns: int, now_s: float) -> Calibration:
        """The one with this stamp, or else the latest before it. ValueError if there is none."""
        if stamp_ns and (earlier := [each for each in self._newest_first if each[0] <= stamp_ns]):
            return max(earlier, key=lambda each: each[0])[1]
        # A calibration node may stamp by another clock than the camera's. That is harmless while the lens holds still.
        if self._newest_first and (not stamp_ns or now_s - self._changed_s >= _STEADY_S):
            return self._newest_first[0][1]
        raise ValueError(f"every CameraInfo is stamped later than the frame, {format_stamp(stamp_ns)}")


def info_topic_beside(image_topic: str) -> str:
    """Where drivers publish the calibration: /front/camera_info for /front/image_raw, compressed or not."""
    return image_topic.removesuffix("/compressed").rpartition("/")[0] + "/camera_info"


def is_rectified_topic(image_topic: str) -> bool:
    """By the names that image_proc and the drivers use: image_rect, image_rect_raw, rect/image."""
    *_, parent, name = ["", *image_topic.lower().removesuffix("/compressed").split("/")]
    words = name if "raw" in name else f"{parent}_{name}"
    return re.search(r"(^|_)(rect|rectified|undistorted)(_|$)", words) is not None
