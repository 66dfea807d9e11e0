"""A video, an image folder or a ROS 2 bag, as frames with their times."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import NamedTuple

from pw_siamfc_ros.imaging.frame import ArrayFrame
from pw_siamfc_ros.sources.bags.bag import TimedFrame, is_bag, read_bag
from pw_siamfc_ros.sources.video import open_video


class Recording(NamedTuple):
    fps: float
    frame_count: int
    first: TimedFrame
    frames: Iterator[TimedFrame]  # from the first
    check_at_end: Callable[[], None]


def open_recording(path: Path, start: int = 0, fps: float | None = None, topic: str | None = None) -> Recording:
    """From frame `start`, which must be sound."""
    frames: Iterator[TimedFrame]
    if is_bag(path):
        if fps is not None:
            raise ValueError(f"{path} is a ROS 2 bag, which has its own times: leave the frame rate out")
        bag = read_bag(path, topic)
        fps, count, check = bag.fps, bag.frame_count, bag.refuse_damage
        frames = dropwhile(lambda timed: timed.number < start, bag)
    else:
        video = open_video(path, fps)
        if topic is not None:
            raise ValueError(f"{path} is not a ROS 2 bag, so it has no topic {topic}")
        fps, count, check = video.fps, video.frame_count, lambda: None
        frames = (TimedFrame(number, time_s, ArrayFrame(pixels)) for number, time_s, pixels in video.numbered(start))
    if (first := next(frames, None)) is None:
        check()
        raise ValueError(f"{path} has no frame {start}" + " that can be read, and none after it" * (start < count))
    if first.number != start:
        raise ValueError(
            f"frame {start} of {path} cannot be used: give the box in another, as by --start {first.number}"
        )
    return Recording(fps, count, first, chain([first], frames), check)
