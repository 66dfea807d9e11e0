"""A video, an image folder or a ROS 2 bag, as frames with their times."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pw_siamfc_ros.camera.bag import is_bag, read_bag
from pw_siamfc_ros.media.video import open_video
from pw_siamfc_ros.tracking.frame import ArrayFrame, Frame


class Recording(NamedTuple):
    fps: float
    frame_count: int
    frames: Iterable[tuple[float, Frame]]  # with each one's time in seconds


def open_recording(path: Path, fps: float | None = None, topic: str | None = None) -> Recording:
    if is_bag(path):
        if fps is not None:
            raise ValueError(f"{path} is a ROS 2 bag, which has its own times: leave the frame rate out")
        bag = read_bag(path, topic)
        return Recording(bag.fps, bag.frame_count, bag)
    video = open_video(path, fps)
    if topic is not None:
        raise ValueError(f"{path} is not a ROS 2 bag, so it has no topic {topic}")
    frames = ((index / video.fps, ArrayFrame(bgr)) for index, bgr in enumerate(video))
    return Recording(video.fps, video.frame_count, frames)
