"""Recent frames, kept so that a track can start on the one that the operator saw."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from pw_siamfc_ros.camera.clock import format_stamp

MESSAGE_OVERHEAD_BYTES = 1000
STAMP_TOLERANCE_NS = 1_000_000  # a link may carry stamps as milliseconds, or as floats


@dataclass(eq=False)
class Shot:
    """One image message, checked but not decoded."""

    message: Any
    size: tuple[int, int]
    stamp_ns: int
    time_s: float
    on_show: bool = False  # an operator may be looking at it

    @property
    def byte_count(self) -> int:
        return len(self.message.data) + MESSAGE_OVERHEAD_BYTES


class FrameBuffer:
    """Frames on show outlive the others, in up to half of the memory. The newest frame always stays."""

    def __init__(self) -> None:
        self._shots: deque[Shot] = deque()
        self.byte_count = 0

    @property
    def newest(self) -> Shot | None:
        return self._shots[-1] if self._shots else None

    def add(self, shot: Shot, max_bytes: int, max_age_s: float) -> None:
        self._shots.append(shot)
        self.byte_count += shot.byte_count
        while shot.time_s - self._shots[0].time_s > max_age_s:
            self._drop(0)
        while self.byte_count > max_bytes and len(self._shots) > 1:
            spared = list(takewhile(lambda old: old.on_show, self._shots))
            has_room = len(spared) < len(self._shots) - 1 and sum(old.byte_count for old in spared) <= max_bytes / 2
            self._drop(len(spared) if has_room else 0)

    def since(self, stamp_ns: int) -> list[Shot]:
        """The frame with this stamp and all later ones. Zero is the newest frame. ValueError says why not."""
        if not self._shots:
            raise ValueError("no image has arrived yet")
        if stamp_ns == 0:
            return [self._shots[-1]]
        index = min(reversed(range(len(self._shots))), key=lambda at: abs(self._shots[at].stamp_ns - stamp_ns))
        if abs(self._shots[index].stamp_ns - stamp_ns) > STAMP_TOLERANCE_NS:
            oldest, newest = self._shots[0].stamp_ns, self._shots[-1].stamp_ns
            fate = "has not arrived" if stamp_ns > newest else "has gone, or never arrived"
            raise ValueError(
                f"the frame stamped {format_stamp(stamp_ns)} {fate}: the buffer (buffer_mb, buffer_s) holds "
                f"{len(self._shots)} frames from {format_stamp(oldest)} to {format_stamp(newest)}"
            )
        return list(islice(self._shots, index, None))

    def _drop(self, index: int) -> None:
        self.byte_count -= self._shots[index].byte_count
        del self._shots[index]
