"""Video files and image folders, opened by their path. PyAV loads only once a video file is read or written."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pw_siamfc_ros.sources.frames import DEFAULT_FPS, Video
from pw_siamfc_ros.sources.images import open_images

VIDEO_SUFFIXES = (".mp4", ".avi", ".mov", ".mkv", ".m4v", ".webm", ".ts", ".mts", ".m2ts", ".h264", ".h265", ".hevc")


@dataclass(frozen=True)
class VideoFile(Video):
    path: Path
    fps: float
    frame_count: int
    evenly_timed: bool = False  # at `fps`, whatever the file says

    @cached_property
    def times_s(self) -> np.ndarray:
        from pw_siamfc_ros.sources.video_files.timeline import read_timeline

        return super().times_s if self.evenly_timed else read_timeline(self.path).times_s

    def read(self, start: int = 0) -> Iterator[np.ndarray | ValueError]:
        from pw_siamfc_ros.sources.video_files.decoding import read_frames

        for number, pixels in enumerate(read_frames(self.path, start), start):
            yield ValueError(f"{self.path} cannot be decoded at frame {number}") if pixels is None else pixels


def open_video(path: str | Path, fps: float | None = None) -> Video:
    """A video file or a folder of images. `fps` overrides the file's own times, and the 30 assumed for images."""
    path = Path(path)
    if fps is not None and not 0 < fps < math.inf:
        raise ValueError(f"fps must be above 0, not {fps}")
    if path.is_dir():
        return open_images(path, fps or DEFAULT_FPS)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist")
    from pw_siamfc_ros.sources.video_files.timeline import read_timeline

    timeline = read_timeline(path)
    return VideoFile(path, fps or timeline.fps, len(timeline.times_s), evenly_timed=fps is not None)
