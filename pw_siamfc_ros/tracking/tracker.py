"""The tracker as users call it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from os import PathLike, fspath
from typing import Any

import numpy as np

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.imaging.frame import Frame, ResizedFrame, have_one_shape
from pw_siamfc_ros.inference.model import Model
from pw_siamfc_ros.tracking.checks import as_box, as_frame, trackable_part
from pw_siamfc_ros.tracking.patience import Patience
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.track import Track
from pw_siamfc_ros.tracking.tuning import Tuning

_ASSUMED_STEP_S = 1 / 30


class Tracker:
    """Follows one target. The keywords are the fields of `Settings`. A ValueError leaves the track as it was."""

    def __init__(
        self, model: str | PathLike[str] = Settings.model, *, tuning: Tuning | None = None, **settings: Any
    ) -> None:
        self.settings, self.tuning = Settings(model=fspath(model), **settings), tuning or Tuning()
        self.model = Model(self.settings.model, self.settings.engine, self.settings.threads)
        self.engine = self.model.engine
        self._track: Track | None = None
        self._patience = Patience()

    def init(self, image: np.ndarray | Frame, box: Iterable[float], time_s: float = 0.0) -> Result:
        """Start a new track from `box`: x, y, width, height in pixels. The result holds that box."""
        frame, given = as_frame(image), as_box(box)
        if not math.isfinite(time_s):
            raise ValueError(f"the time must be finite, not {time_s}")
        target, analysed = trackable_part(given, frame), AnalysedFrame(frame)
        self._track = Track(self.model, analysed, target, self.tuning)
        self._size, self._time_s, self._history = (frame.width, frame.height), time_s, analysed.history
        self._patience, self._result = Patience(), Result.given(given)
        return self._result

    @property
    def has_given_up(self) -> bool:
        """The search has ended after `give_up_s`. Only `init` starts another."""
        return self._patience.has_run_out

    def update(self, image: np.ndarray | Frame, time_s: float | None = None) -> Result:
        """A frame with no time, or with the last one's, counts as 1/30 s later."""
        if self._track is None:
            raise ValueError("there is no target: call init first")
        frame = as_frame(image)
        size = frame.width, frame.height
        if not have_one_shape(size, self._size):
            raise ValueError(
                "the image is {}x{}, of another shape than the track's first, {}x{}".format(*size, *self._size)
            )
        time_s = self._time_s if time_s is None else float(time_s)
        if not self._time_s <= time_s < math.inf:
            raise ValueError(f"the time must be finite and not before the last frame's {self._time_s} s, not {time_s}")
        # The track stays in its first frame's pixels, so a new resolution changes nothing that it has learnt.
        resized = None if size == self._size else ResizedFrame(frame, *self._size)
        result = self._follow(self._track, resized or frame, (time_s - self._time_s) or _ASSUMED_STEP_S)
        self._time_s, self._result = time_s, result
        return result._replace(box=resized.to_own_pixels(result.box)) if resized else result

    def _follow(self, track: Track, frame: Frame, elapsed_s: float) -> Result:
        if self.has_given_up:
            return Result(self._result.box, 0.0, State.LOST, self._result.unseen_s + elapsed_s)
        analysed = AnalysedFrame.after(self._history, frame, self.tuning.camera)
        result, self._history = track.update(analysed, elapsed_s, self.settings), analysed.history
        self._patience.note(result.state, 0.0 if analysed.is_cut else elapsed_s, self.settings.give_up_s)
        return result._replace(score=0.0, state=State.LOST) if self.has_given_up else result
