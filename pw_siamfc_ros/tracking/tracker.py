"""The tracker of one target, as users call it."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.tracking.checks import as_tap
from pw_siamfc_ros.tracking.following import Following
from pw_siamfc_ros.tracking.result import Result


class Tracker(Following):
    """Follows one target. The keywords are the fields of `Settings`. A ValueError leaves the track as it was."""

    def init(
        self, image: np.ndarray | Frame, box: Iterable[float], time_s: float = 0.0, *, snap: bool = False
    ) -> Result:
        """Start a new track from `box`: x, y, width, height in pixels. With `snap`, from the object's own box there."""
        target, result = self._start(image, box, time_s, snap=snap, alone=True)
        self._targets = {0: target}
        return result

    def init_at(self, image: np.ndarray | Frame, point: Iterable[float], time_s: float = 0.0) -> Result:
        """Start a new track on the object at `point`: x, y in pixels."""
        return self.init(image, as_tap(point), time_s, snap=True)

    @property
    def has_given_up(self) -> bool:
        """The search has ended after `give_up_s`. Only `init` starts another."""
        return any(target.has_given_up for target in self._targets.values())

    def update(self, image: np.ndarray | Frame, time_s: float | None = None) -> Result:
        """A frame with no time, or with the last one's, counts as 1/30 s later."""
        if not self._targets:
            raise ValueError("there is no target: call init first")
        ((_, result),) = self._follow(image, time_s, [0])
        return result
