"""Recent frames, kept so that a track can start on the one that the operator saw."""

from __future__ import annotations

from collections import deque
from itertools import islice, takewhile

from pw_siamfc_ros.node.buffered_frame import BufferedFrame
from pw_siamfc_ros.sources.clock import NS_PER_S, format_stamp

STAMP_TOLERANCE_S = 0.105  # a tenth of a second, and a camera's jitter
REACH_S = 2.4  # of a pick over a slow link; frames within it are thinned before any of it is given up
SHARP_SHARE = 0.2  # of a full buffer, for recent frames at full resolution; and as much again for those on show


class FrameBuffer:
    """Frames on show outlive the others, in up to half of the memory. The newest frame always stays."""

    def __init__(self) -> None:
        self._frames: deque[BufferedFrame] = deque()
        self.byte_count = 0

    @property
    def newest(self) -> BufferedFrame | None:
        return self._frames[-1] if self._frames else None

    def add(self, frame: BufferedFrame) -> None:
        self._frames.append(frame)
        self.byte_count += frame.byte_count

    def trim(self, max_bytes: int, max_age_s: float) -> None:
        """Apart from `add`, so that the newest frame's box need not wait for it."""
        reducible = [frame for frame in list(self._frames)[:-1] if frame.reductions_left]
        for frame in (frame for frame in reducible if frame.reductions_left > 1):
            self._reduce(frame)
        for on_show in (False, True):
            sharp = [frame for frame in reducible if frame.on_show == on_show]
            while self.byte_count > max_bytes and sum(frame.byte_count for frame in sharp) > max_bytes * SHARP_SHARE:
                self._reduce(sharp.pop(0))
        while self._frames and self._frames[-1].time_s - self._frames[0].time_s > max_age_s:
            self._drop(0)
        while self.byte_count > max_bytes and len(self._frames) > 1:
            self._drop(self._least_useful(max_bytes))

    def since(self, stamp_ns: int) -> list[BufferedFrame]:
        """The frame nearest to this stamp, and all later ones. Zero is the newest frame. ValueError says why not."""
        if not self._frames:
            raise ValueError("no image has arrived yet")
        if stamp_ns == 0:
            return [self._frames[-1]]
        index = min(reversed(range(len(self._frames))), key=lambda at: abs(self._frames[at].stamp_ns - stamp_ns))
        if abs(self._frames[index].stamp_ns - stamp_ns) > STAMP_TOLERANCE_S * NS_PER_S:
            oldest, newest = self._frames[0].stamp_ns, self._frames[-1].stamp_ns
            fate = "has not arrived" if stamp_ns > newest else "has gone, or never arrived"
            raise ValueError(
                f"the frame stamped {format_stamp(stamp_ns)} {fate}: the buffer (buffer_mb, buffer_s) holds "
                f"{len(self._frames)} frames from {format_stamp(oldest)} to {format_stamp(newest)}"
            )
        return list(islice(self._frames, index, None))

    def _least_useful(self, max_bytes: int) -> int:
        frames = list(self._frames)
        spared = list(takewhile(lambda old: old.on_show, frames))
        has_room = len(spared) < len(frames) - 1 and sum(old.byte_count for old in spared) <= max_bytes / 2
        oldest = len(spared) if has_room else 0
        if frames[-1].time_s - frames[oldest + 1].time_s >= REACH_S:
            return oldest
        for longest_gap_s in (STAMP_TOLERANCE_S, 2 * STAMP_TOLERANCE_S):
            for index, (before, frame, after) in enumerate(zip(frames, frames[1:], frames[2:], strict=False), 1):
                if after.time_s - before.time_s <= longest_gap_s and not frame.on_show:
                    return index
        return oldest

    def _reduce(self, frame: BufferedFrame) -> None:
        self.byte_count -= frame.byte_count
        frame.reduce()
        self.byte_count += frame.byte_count

    def _drop(self, index: int) -> None:
        self.byte_count -= self._frames[index].byte_count
        del self._frames[index]
