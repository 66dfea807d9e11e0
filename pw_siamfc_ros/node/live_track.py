"""The tracker on a live stream of image messages. Needs no ROS."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from math import ceil
from typing import Any

from pw_siamfc_ros.camera.clock import FrameClock, format_stamp, to_ns
from pw_siamfc_ros.camera.messages import read_frame, read_size
from pw_siamfc_ros.node.frame_buffer import FrameBuffer
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.node.shot import Shot
from pw_siamfc_ros.tracking import Box, Result, State, Tracker


class LiveTrack:
    """`track_id` is 0, and `result` is None, while there is no track. A ValueError changes nothing."""

    def __init__(self, tracker: Tracker, settings: NodeSettings, warn: Callable[[str], None]) -> None:
        self.tracker, self.settings, self._warn = tracker, settings, warn
        self.buffer, self._clock = FrameBuffer(), FrameClock()
        self.result: Result | None = None
        self._tracks_started = 0

    @property
    def track_id(self) -> int:
        return self._tracks_started if self.result else 0

    def receive(self, message: Any, arrival_ns: int) -> Shot:
        size, stamp_ns = read_size(message), to_ns(message.header.stamp)
        if discontinuity := self._discontinuity(size, stamp_ns):
            read_frame(message)  # a frame that does not decode must not end the track
            self._warn(discontinuity + (f"; track {self.track_id} ends" if self.result else ""))
            self.buffer = FrameBuffer()
            self.stop()
        shot = Shot(message, size, self._clock.advance(stamp_ns, arrival_ns))
        self.buffer.add(shot)
        return shot

    def update(self, shot: Shot) -> None:
        if self.result:
            self.result = self.tracker.update(shot.read(), time_s=shot.time_s)

    def start(self, box: Box, stamp_ns: int = 0, normalized: bool = False) -> Result:
        """Starts on the frame with that stamp, and catches up to the newest."""
        first, *later = self.buffer.since(stamp_ns)
        if normalized:
            width, height = first.size
            box = Box(box.x * width, box.y * height, box.width * width, box.height * height)
        self.tracker.init(first.read(), box, time_s=first.time_s)
        self._tracks_started += 1
        self.result = Result(box, 1.0, State.TRACKING, 0.0)
        stride = ceil(len(later) / self.settings.catch_up_frames) or 1
        for shot in reversed(later[::-stride]):
            with suppress(ValueError):  # one that does not decode
                self.update(shot)
        return self.result

    def stop(self) -> None:
        self.result = None

    def _discontinuity(self, size: tuple[int, int], stamp_ns: int) -> str | None:
        last = self.buffer.newest
        if last and size != last.size:
            return "The image changed from {}x{} to {}x{}".format(*last.size, *size)
        # As when a bag loops or a simulation is reset. Zero is no stamp at all.
        if last and 0 < stamp_ns < last.stamp_ns:
            return f"Stamps jumped back from {format_stamp(last.stamp_ns)} to {format_stamp(stamp_ns)}"
        return None
