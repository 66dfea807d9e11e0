"""What every layout is read into."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from pw_siamfc_ros.sources.frames import Video, VideoFrame
from pw_siamfc_ros.sources.video import VideoFile

BACKWARD_BUFFER_BYTES = 256 * 2**20


@dataclass(frozen=True, eq=False)
class Sequence:
    name: str
    video: Video
    boxes: np.ndarray  # (frames, 4) of x, y, width, height; NaN where the target is absent
    # Empty until reading meets damage, and complete from then on. To look beforehand would decode sound videos twice.
    damaged: set[int] = field(default_factory=set, init=False)

    @property
    def fps(self) -> float:
        return self.video.fps

    @property
    def visible(self) -> np.ndarray:
        return ~np.isnan(self.boxes[:, 0])

    def __len__(self) -> int:
        return len(self.boxes)

    def frames(self, start: int = 0) -> Iterator[np.ndarray]:
        """One for each box from `start` on, with a ValueError at a damaged one."""
        return self.video.frames(start)

    def numbered(self, start: int = 0, stop: int | None = None) -> Iterator[VideoFrame]:
        """The sound frames from `start` to just before `stop`."""
        times_s = self.video.times_s
        for number, pixels in zip(range(len(self))[start:stop], self.video.read(start), strict=False):
            if not isinstance(pixels, ValueError):
                if number not in self.damaged:
                    yield VideoFrame(number, float(times_s[number]), pixels)
            elif number not in self.damaged:
                every = enumerate(islice(self.video.read(), len(self)))
                self.damaged.update([number], (index for index, one in every if isinstance(one, ValueError)))

    def numbered_backward(self, start: int, buffer_bytes: int = BACKWARD_BUFFER_BYTES) -> Iterator[VideoFrame]:
        """From `start` down to 0. A video file decodes only forward, so it is read in pieces that fit the buffer."""
        piece_length = 1
        if isinstance(self.video, VideoFile):
            width, height = self.video.size
            piece_length = max(1, buffer_bytes // (3 * width * height))
        for stop in range(start + 1, 0, -piece_length):
            piece = list(self.numbered(max(0, stop - piece_length), stop))
            while piece:
                yield piece.pop()

    def without_damaged(self, indices: np.ndarray) -> np.ndarray:
        return indices[~np.isin(indices, list(self.damaged))]
