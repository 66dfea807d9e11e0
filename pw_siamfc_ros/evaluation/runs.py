"""Trackers run over frames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.sources.frames import FrameIterator
from pw_siamfc_ros.tracking.result import Result, State

NO_RESULT = Result(Box(np.nan, np.nan, np.nan, np.nan), np.nan, State.LOST, 0.0)


class AnyTracker(Protocol):
    """Ours or a peer. `init` forgets all that went before, and raises ValueError to refuse a box."""

    def init(self, image: np.ndarray, box: Box, /) -> object: ...

    def update(self, image: np.ndarray, /, *, time_s: float) -> Result: ...


class Run(NamedTuple):
    """One row for each frame, in the order shown. Row 0 is the given box."""

    boxes: np.ndarray  # (n, 4); NaN after row 0 if the tracker refused the box
    scores: np.ndarray  # (n,); NaN if the tracker gives none
    tracking: np.ndarray  # (n,) of bool: the state was TRACKING

    @property
    def refused(self) -> bool:
        return len(self.boxes) > 1 and bool(np.isnan(self.boxes[1:]).all())


def run_tracker(tracker: AnyTracker, frames: Iterable[np.ndarray], box: Iterable[float], fps: float) -> Run:
    """Start on `box` in the first frame. A video's or a start's frames have their own times; others follow `fps`."""
    return run_trackers([tracker], frames, box, fps)[0]


def run_trackers(
    trackers: Sequence[AnyTracker], frames: Iterable[np.ndarray], box: Iterable[float], fps: float
) -> list[Run]:
    """Side by side, so that each frame is decoded once."""
    timed, given = _with_times(iter(frames), fps), Box(*map(float, box))
    _, first = next(timed)
    started = [_start(tracker, first, given) for tracker in trackers]
    results = [[Result.given(given)] for _ in trackers]
    for time_s, frame in timed:
        for tracker, running, so_far in zip(trackers, started, results, strict=True):
            so_far.append(tracker.update(frame, time_s=time_s) if running else NO_RESULT)
    return [_as_run(of_one) for of_one in results]


def _with_times(frames: Iterator[np.ndarray], fps: float) -> Iterator[tuple[float, np.ndarray]]:
    """Time counts up from 0, whichever way the frames were taken."""
    if not isinstance(frames, FrameIterator):
        yield from ((index / fps, frame) for index, frame in enumerate(frames))
        return
    first_s = None
    for video_frame in frames.numbered:
        first_s = video_frame.time_s if first_s is None else first_s
        yield abs(video_frame.time_s - first_s), video_frame.bgr


def _start(tracker: AnyTracker, frame: np.ndarray, box: Box) -> bool:
    try:
        tracker.init(frame, box)
    except ValueError:
        return False  # scored as a miss, so that refusing a hard start gains nothing
    return True


def _as_run(results: list[Result]) -> Run:
    return Run(
        np.array([result.box for result in results], float),
        np.array([result.score for result in results], float),
        np.array([result.state is State.TRACKING for result in results]),
    )
