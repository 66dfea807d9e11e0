"""A zooming 720p camera at 30 Hz that can commit each fault, and remembers what the node may say of each frame."""

from __future__ import annotations

import math
import random
import time
from array import array
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

from pw_siamfc_ros.tracking import Box
from rig.film import endless_film
from rig.station import FRAME_NS, Station, header_at

RATE_HZ = 30
SIZES = ((1280, 720), (960, 540))
INFO_LEAD_FRAMES = 3
OUTAGE_FRAMES, FROZEN_FRAMES, FROZEN_TIMEOUT_FRAMES = 45, 45, 15
CORRUPT_SHARE = 0.01
DAY_NS = 86400 * 10**9


class Truth(NamedTuple):
    box: Box
    focal_px: float | None  # None while the calibration may be of another frame


class FaultyCamera:
    """`truths` holds, by stamp, the frames that may give a sighting. No other may."""

    def __init__(self, station: Station, chance: random.Random) -> None:
        self._station, self._chance = station, chance
        self._films = zip(*(endless_film(*size) for size in SIZES), strict=True)
        self._infos = station.create_publisher(CameraInfo, "camera/camera_info", 10)
        self._focals_px: dict[int, float] = {}
        self._size_index, self._is_best_effort = 0, False
        self._due_s = time.monotonic()
        self.truths: dict[int, Truth] = {}
        self.recent: deque[tuple[Box, int]] = deque(maxlen=10)
        self.sent = self.corrupt = 0
        station.stamp_ns = 1000 * DAY_NS  # loops take the stamps back faster than frames take them on
        station.open_camera()
        station.connect(self._advance()[0])

    def play(self, count: int) -> None:
        for _ in range(count):
            image, box = self._advance()
            if self._chance.random() < CORRUPT_SHARE:
                self._send(self._corrupted(image), self._next_stamp(), None)
            else:
                self._send(image, self._next_stamp(), box)

    def freeze(self) -> None:
        image, box = self._advance()
        for index in range(FROZEN_FRAMES):
            # The node counts from the first of them that it receives, and may miss a few under load.
            self._send(image, self._next_stamp(), box if index <= FROZEN_TIMEOUT_FRAMES + 3 else None)

    def repeat_frames(self) -> None:
        for image, box in [self._advance() for _ in range(5)]:
            for _ in range(6):
                self._send(image, self._next_stamp(), box)

    def stray_stamp(self) -> None:
        offset_ns = self._chance.choice([-(10**9) - 1, -DAY_NS // 200, DAY_NS])
        self._send(self._advance()[0], self._station.stamp_ns + offset_ns, None)

    def swap_frames(self) -> None:
        first, second = [(*self._advance(), self._next_stamp()) for _ in range(2)]
        # The late one would be sound if the node had missed the other, so it keeps its truth.
        for image, box, stamp_ns in (second, first):
            self._send(image, stamp_ns, box)

    def change_resolution(self) -> None:
        self._size_index = 1 - self._size_index
        self._focals_px.clear()

    def loop(self) -> None:
        self._station.stamp_ns -= 30 * 10**9 + 1
        self.recent.clear()

    def fall_silent(self) -> None:
        self._station.destroy_publisher(self._station.camera)
        self._station.camera = None
        self._station.spin(OUTAGE_FRAMES / RATE_HZ)
        self._station.stamp_ns += OUTAGE_FRAMES * FRAME_NS

    def restart(self) -> None:
        self._is_best_effort = not self._is_best_effort
        self._station.open_camera(qos=qos_profile_sensor_data if self._is_best_effort else 10)

    def _advance(self) -> tuple[Image, Box]:
        return next(self._films)[self._size_index]

    def _next_stamp(self) -> int:
        """Also sends the calibration of a frame to come."""
        self._station.stamp_ns += FRAME_NS
        (width, height), ahead_ns = SIZES[self._size_index], self._station.stamp_ns + INFO_LEAD_FRAMES * FRAME_NS
        focal = self._focals_px[ahead_ns] = width * (1 + 0.5 * math.sin(ahead_ns / 1e9))
        k = [focal, 0.0, (width - 1) / 2, 0.0, focal, (height - 1) / 2, 0.0, 0.0, 1.0]
        self._infos.publish(CameraInfo(header=header_at(ahead_ns), width=width, height=height, k=k))
        return self._station.stamp_ns

    def _send(self, image: Image, stamp_ns: int, box: Box | None) -> None:
        if box:
            self.truths[stamp_ns] = Truth(box, self._focals_px.pop(stamp_ns, None))
            self.recent.append((box, stamp_ns))
        image.header = header_at(stamp_ns)
        self._station.camera.publish(image)
        self.sent += 1
        self._due_s = max(self._due_s + 1 / RATE_HZ, time.monotonic())
        self._station.spin(self._due_s - time.monotonic())

    def _corrupted(self, image: Image) -> Image:
        self.corrupt += 1
        fields = {name: getattr(image, name) for name in ("width", "height", "step", "encoding", "data")}
        jpeg = cv2.imencode(".jpg", np.zeros((8, 8, 3), np.uint8))[1].tobytes()
        faults: list[dict] = [
            {"step": 0},
            {"data": array("B")},
            {"data": image.data[:-1]},
            {"data": array("B", jpeg.ljust(len(image.data), b"\0"))},
            {"encoding": "foo"},
            {"width": 100_000},
        ]
        return Image(**fields | self._chance.choice(faults))
