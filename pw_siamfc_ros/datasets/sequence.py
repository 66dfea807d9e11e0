"""What every layout is read into."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.box_files import read_boxes, read_flags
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


def load_sequence(name: str, video: Video, truth: Path, absence_labels: tuple[Path, ...] = ()) -> Sequence:
    """The target is absent where a label says so, and where its box has a NaN or no area."""
    boxes, frame_count = read_boxes(truth), video.frame_count
    if len(boxes) != frame_count and isinstance(video, VideoFile):
        frame_count = sum(1 for _ in video)  # the header's count may be an estimate
    if len(boxes) != frame_count:
        raise ValueError(f"{truth} has {len(boxes)} boxes for {frame_count} frames")
    boxes[np.isnan(boxes).any(axis=1) | (boxes[:, 2:] <= 0).any(axis=1)] = np.nan
    for labels in absence_labels:
        boxes[read_flags(labels, frame_count)] = np.nan
    return Sequence(name, video, boxes)
