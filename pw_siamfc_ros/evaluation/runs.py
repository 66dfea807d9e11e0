"""Trackers run over frames."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.sources.frames import FrameIterator, VideoFrame, to_bgr
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.tracker import Tracker

NO_RESULT = Result(Box(np.nan, np.nan, np.nan, np.nan), np.nan, State.LOST, 0.0)


class AnyTracker(Protocol):
    """Ours or a peer. `init` forgets all that went before, and raises ValueError to refuse a box.

    Shallow copies of one that has not started share its model, and nothing of their tracks.
    """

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


class View(NamedTuple):
    """One picture as trackers are shown it."""

    time_s: float
    pixels: np.ndarray  # BGR or grey, of 8 or 16 bits
    box: np.ndarray  # the true one, or NaN. A run's first view holds the box that the tracker is given
    pick: str = "exact"  # or that box is "rough", or lies about a "tap"; a peer takes it as it is


class Recorder:
    """Starts a tracker on the first view that it is shown, and notes the results of the rest."""

    def __init__(self, tracker: AnyTracker) -> None:
        self._tracker, self._started, self._first_s = tracker, False, 0.0
        self._results: list[Result] = []

    def show(self, view: View) -> None:
        # The peers take only 8 bits.
        image = view.pixels if isinstance(self._tracker, Tracker) else to_bgr(view.pixels)
        if not self._results:
            given, self._first_s = Box(*map(float, view.box)), view.time_s
            self._results.append(Result.given(given))
            with suppress(ValueError):  # scored as a miss, so that refusing a hard start gains nothing
                self._start(image, given, view.pick)
                self._started = True
        elif self._started:
            self._results.append(self._tracker.update(image, time_s=_elapsed_s(self._first_s, view.time_s)))
        else:
            self._results.append(NO_RESULT)

    def _start(self, image: np.ndarray, box: Box, pick: str) -> None:
        if pick == "exact" or not isinstance(self._tracker, Tracker):
            self._tracker.init(image, box)
        elif pick == "tap":
            self._tracker.init_at(image, box.centre)
        else:
            self._tracker.init(image, box, snap=True)

    def run(self) -> Run:
        return Run(
            np.array([result.box for result in self._results], float).reshape(-1, 4),
            np.array([result.score for result in self._results], float),
            np.array([result.state is State.TRACKING for result in self._results], bool),
        )


def run_tracker(tracker: AnyTracker, frames: Iterable[np.ndarray], box: Iterable[float], fps: float) -> Run:
    """Start on `box` in the first frame. A video's or a start's frames have their own times; others follow `fps`."""
    recorder, given, pictures = Recorder(tracker), np.array(tuple(box)), iter(frames)
    untimed = (VideoFrame(number, number / fps, pixels) for number, pixels in enumerate(pictures))
    for frame in pictures.numbered if isinstance(pictures, FrameIterator) else untimed:
        recorder.show(View(frame.time_s, frame.pixels, given))
    return recorder.run()


def _elapsed_s(first_s: float, time_s: float) -> float:
    """Whichever way the frames were taken, and without the subtraction's rounding, which can tip a decision."""
    return float(Fraction(abs(time_s - first_s)).limit_denominator(10**6))


@contextmanager
def one_thread() -> Iterator[None]:
    """OpenCV's warps round differently when threads split them, so a figure would depend on the number of jobs."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)
