"""Recent frames, kept so that a track can start on the one that the operator saw."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from itertools import islice, takewhile

from pw_siamfc_ros.camera.clock import format_stamp
from pw_siamfc_ros.node.shot import Shot

STAMP_TOLERANCE_NS = 1_000_000  # a link may carry stamps as milliseconds, or as floats
SHARP_SHARE = 0.2  # of a full buffer, for recent frames at full resolution; and as much again for those on show


class FrameBuffer:
    """Frames on show outlive the others, in up to half of the memory. The newest frame always stays."""

    def __init__(self) -> None:
        self._shots: deque[Shot] = deque()
        self._unshrunk: deque[Shot] = deque()
        self.byte_count = 0

    @property
    def newest(self) -> Shot | None:
        return self._shots[-1] if self._shots else None

    def add(self, shot: Shot) -> None:
        self._shots.append(shot)
        self._unshrunk.append(shot)
        self.byte_count += shot.byte_count

    def trim(self, max_bytes: int, max_age_s: float) -> None:
        """Apart from `add`, so that the newest frame's box need not wait for it."""
        while len(self._unshrunk) > 1:
            self._reduce(self._unshrunk.popleft(), Shot.shrink)
        for on_show in (False, True):
            sharp = [shot for shot in list(self._shots)[:-1] if shot.may_halve and shot.on_show == on_show]
            while self.byte_count > max_bytes and sum(shot.byte_count for shot in sharp) > max_bytes * SHARP_SHARE:
                self._reduce(sharp.pop(0), Shot.halve)
        while self._shots and self._shots[-1].time_s - self._shots[0].time_s > max_age_s:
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

    def _reduce(self, shot: Shot, reduction: Callable[[Shot], None]) -> None:
        self.byte_count -= shot.byte_count
        reduction(shot)
        self.byte_count += shot.byte_count

    def _drop(self, index: int) -> None:
        self.byte_count -= self._shots[index].byte_count
        del self._shots[index]
