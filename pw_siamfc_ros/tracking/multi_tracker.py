"""The tracker of several targets, as users call it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from os import PathLike
from typing import Any

import numpy as np

from pw_siamfc_ros.imaging.box import SAME_OVERLAP
from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.tracking.checks import as_tap
from pw_siamfc_ros.tracking.following import Following
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.settings import Settings

MAX_TARGETS = 16


class MultiTracker(Following):
    """Follows up to 16 targets. It takes what `Tracker` takes. A ValueError leaves every track as it was."""

    def __init__(self, model: str | PathLike[str] = Settings.model, **settings: Any) -> None:
        super().__init__(model, **settings)
        self.results: dict[int, Result] = {}  # the latest of each target, which at first holds the adopted box
        self.primary_id = self._last_id = 0  # 0 is none

    def add(
        self,
        image: np.ndarray | Frame,
        box: Iterable[float],
        time_s: float | None = None,
        *,
        snap: bool = False,
        alone: bool = False,
    ) -> int:
        """The new target's id. If it is the only one, as `alone` makes it, it is the primary."""
        alone = alone or not self._targets
        if not alone and len(self._targets) >= MAX_TARGETS:
            raise ValueError(f"there are {MAX_TARGETS} targets already, which is the limit: drop one first")
        if time_s is None:
            time_s = 0.0 if alone else max(target.time_s for target in self._targets.values())
        target, result = self._start(image, box, time_s, snap=snap, alone=alone)
        self._last_id += 1
        if alone:
            self._targets, self.results, self.primary_id = {}, {}, self._last_id
        self._targets[self._last_id], self.results[self._last_id] = target, result
        self.refuse_a_repeat(self._last_id)
        return self._last_id

    def add_at(self, image: np.ndarray | Frame, point: Iterable[float], time_s: float | None = None) -> int:
        return self.add(image, as_tap(point), time_s, snap=True)

    def select(self, track_id: int) -> None:
        self.primary_id = self._known(track_id)

    def drop(self, track_id: int) -> None:
        """No other target takes the primary's place."""
        del self._targets[self._known(track_id)], self.results[track_id]
        if track_id == self.primary_id:
            self.primary_id = 0

    def has_given_up(self, track_id: int) -> bool:
        return self._targets[self._known(track_id)].has_given_up

    def update(self, image: np.ndarray | Frame, time_s: float | None = None) -> dict[int, Result]:
        return dict(sorted(self.follow(image, time_s)))

    def follow(
        self, image: np.ndarray | Frame, time_s: float | None = None, ids: Collection[int] | None = None
    ) -> Iterator[tuple[int, Result]]:
        """`update`, one target at a time, for a caller that may stop when its time is up.

        The primary comes first, and then those that have waited longest.
        """
        chosen = self._targets if ids is None else map(self._known, ids)
        if turns := sorted(chosen, key=lambda each: (each != self.primary_id, self._targets[each].time_s)):
            for track_id, result in self._follow(image, time_s, turns):
                self.results[track_id] = result
                yield track_id, result

    def refuse_a_repeat(self, track_id: int) -> None:
        """Drops a new target that lies on another, with a ValueError. Two tracks would starve each other of it."""
        new = self._targets[track_id]
        for other_id, other in self._targets.items():
            is_seen = other is not new and other.result.state is State.TRACKING and other.time_s <= new.time_s
            if is_seen and other.result.box.overlap(new.result.box) > SAME_OVERLAP:
                self.drop(track_id)
                raise ValueError(f"that object is track {other_id} already")

    def _known(self, track_id: int) -> int:
        if track_id not in self._targets:
            present = f"the tracks are {', '.join(map(str, self._targets))}" if self._targets else "there is none"
            raise ValueError(f"there is no track {track_id}: {present}")
        return track_id
