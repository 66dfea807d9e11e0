"""What every layout is read into."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from pw_siamfc_ros.media.video import Video, VideoFile

BACKWARD_BUFFER_BYTES = 256 * 2**20


@dataclass(frozen=True, eq=False)
class Sequence:
    name: str
    video: Video
    boxes: np.ndarray  # (frames, 4) of x, y, width, height; NaN where the target is absent

    @property
    def fps(self) -> float:
        return self.video.fps

    @property
    def visible(self) -> np.ndarray:
        return ~np.isnan(self.boxes[:, 0])

    def __len__(self) -> int:
        return len(self.boxes)

    def frames(self, start: int = 0) -> Iterator[np.ndarray]:
        frames = iter(self.video.frames(start))
        for index in range(start, len(self)):
            frame = next(frames, None)
            if frame is None:
                raise ValueError(f"the video of {self.name} ends before frame {index + 1} of {len(self)}")
            yield frame

    def frame(self, index: int) -> np.ndarray:
        """In a video file this decodes from the key frame before `index`."""
        if not 0 <= index < len(self):
            raise IndexError(f"{self.name} has frames 0 to {len(self) - 1}, not {index}")
        return next(self.frames(index))

    def frames_backward(self, start: int, buffer_bytes: int = BACKWARD_BUFFER_BYTES) -> Iterator[np.ndarray]:
        """From `start` down to 0. A video file decodes only forward, so it is read in pieces that fit the buffer."""
        if not isinstance(self.video, VideoFile):
            yield from map(self.frame, range(start, -1, -1))
            return
        piece_length, seam = max(2, buffer_bytes // self.frame(0).nbytes), None
        while start or seam is None:
            first = max(0, start + 1 - piece_length)
            piece = list(islice(self.frames(first), start + 1 - first))
            # Pieces share one frame, which proves that each seek landed where it should.
            if seam is not None and not np.array_equal(piece.pop(), seam):
                raise ValueError(f"{self.video.path} cannot be read backward: save it at a constant frame rate")
            start, seam = first, piece[0]
            while piece:
                yield piece.pop()
