"""What `Tracker` and `MultiTracker` share: starting targets, and showing each frame to them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from os import PathLike, fspath
from typing import Any

import numpy as np

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.imaging.frame import Frame, ResizedFrame, have_one_shape
from pw_siamfc_ros.inference.model import Model
from pw_siamfc_ros.inference.snapper import Snapper
from pw_siamfc_ros.tracking.checks import as_box, as_frame, trackable_part
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.rivals import Rival
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.snapping import snap_box
from pw_siamfc_ros.tracking.target import Target
from pw_siamfc_ros.tracking.track import Track
from pw_siamfc_ros.tracking.tuning import Tuning


class Following:
    """All targets stay in the pixels of the first one's first frame, so a new resolution changes nothing learnt."""

    def __init__(
        self, model: str | PathLike[str] = Settings.model, *, tuning: Tuning | None = None, **settings: Any
    ) -> None:
        self.settings, self.tuning = Settings(model=fspath(model), **settings), tuning or Tuning()
        self.model = Model(self.settings.model, self.settings.engine, self.settings.threads)
        self.engine = self.model.engine
        self._targets: dict[int, Target] = {}
        self._size = 0, 0

    @cached_property
    def snapper(self) -> Snapper:
        """Loaded for the first tap or snap."""
        return Snapper(self.settings.snap_model, self.settings.engine, self.settings.threads)

    def _start(
        self, image: np.ndarray | Frame, box: Iterable[float], time_s: float, *, snap: bool, alone: bool
    ) -> tuple[Target, Result]:
        """With `alone`, the caller must then drop every other target."""
        frame, given = as_frame(image), as_box(box)
        if not math.isfinite(time_s):
            raise ValueError(f"the time must be finite, not {time_s}")
        shown = frame if alone else self._in_shared_pixels(frame)
        if snap:
            given = snap_box(self.snapper, frame, given, self.tuning.snap)
        scales, analysed = (shown.width / frame.width, shown.height / frame.height), AnalysedFrame(shown)
        track = Track(self.model, analysed, trackable_part(given, frame).scaled(*scales), self.tuning)
        self._size = shown.width, shown.height
        return Target(track, analysed, time_s, Result.given(given.scaled(*scales))), Result.given(given)

    def _follow(self, image: np.ndarray | Frame, time_s: float | None, ids: list[int]) -> Iterator[tuple[int, Result]]:
        """Does each target's work only when asked for its result."""
        given, last_s = as_frame(image), max(self._targets[each].time_s for each in ids)
        frame = self._in_shared_pixels(given)
        time_s = last_s if time_s is None else float(time_s)
        if not last_s <= time_s < math.inf:
            raise ValueError(f"the time must be finite and not before the last frame's {last_s} s, not {time_s}")
        analyses: dict[float, AnalysedFrame] = {}  # one for all the targets that saw the same frame last
        rivals: dict[int, Rival] = {}
        for track_id in ids:
            if (target := self._targets[track_id]).has_given_up:
                target.wait(time_s)
            else:
                if not (analysed := analyses.get(target.time_s)):
                    analysed = analyses[target.time_s] = AnalysedFrame.after(target.history, frame, self.tuning.camera)
                rivals = rivals or self._rivals(analysed, time_s)
                target.update(analysed, time_s, self.settings, [rivals[each] for each in rivals if each != track_id])
                if track_id in rivals and target.result.state is State.TRACKING:
                    rivals[track_id] = rivals[track_id]._replace(sighted=target.result.box)
            box = target.result.box.scaled(given.width / frame.width, given.height / frame.height)
            yield track_id, target.result._replace(box=box)

    def _rivals(self, analysed: AnalysedFrame, time_s: float) -> dict[int, Rival]:
        """Those that are ahead in time, as when a new target catches up, have nothing to say of this frame."""
        present = {key: each for key, each in self._targets.items() if each.time_s <= time_s and not each.has_given_up}
        return {key: each.as_rival(time_s, analysed.camera) for key, each in present.items() if len(present) > 1}

    def _in_shared_pixels(self, frame: Frame) -> Frame:
        size = frame.width, frame.height
        if not have_one_shape(size, self._size):
            raise ValueError(
                "the image is {}x{}, of another shape than the track's first, {}x{}".format(*size, *self._size)
            )
        return frame if size == self._size else ResizedFrame(frame, *self._size)
