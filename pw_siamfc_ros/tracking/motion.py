"""Where one object is, and where it is going."""

from __future__ import annotations

import math
from typing import NamedTuple

from pw_siamfc_ros.imaging.analysed_frame import CameraMotion
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.inference.geometry import context_side
from pw_siamfc_ros.tracking.tuning import MotionTuning


def share_after(elapsed_s: float, lag_s: float) -> float:
    """How far a lagging average moves towards a new value, whatever the frame rate."""
    return 1 - math.exp(-elapsed_s / lag_s)


def reshaping(width: float, height: float, to_width: float, to_height: float) -> float:
    """0 for the same size, and 0.69 for each side that doubles or halves."""
    return abs(math.log(to_width / width)) + abs(math.log(to_height / height))


class Estimate(NamedTuple):
    x: float  # of the centre
    y: float
    width: float
    height: float
    velocity: tuple[float, float] | None = None  # over the ground, in pixels a second
    jitter: float = 0.0  # the recent error of prediction, in sizes of the object
    unseen_s: float = 0.0  # up to this frame
    missed_s: float = 0.0  # up to the frame before

    @classmethod
    def at(cls, box: Box) -> Estimate:
        return cls(*box.centre, box.width, box.height)

    @property
    def box(self) -> Box:
        return Box.around(self.x, self.y, self.width, self.height)

    @property
    def size(self) -> float:
        return context_side(self.width, self.height) / 2

    def distance(self, box: Box) -> float:
        """In sizes of the object."""
        return math.dist(box.centre, (self.x, self.y)) / self.size

    def predicted(self, elapsed_s: float, camera: CameraMotion, tuning: MotionTuning) -> Estimate:
        x, y, width, height, velocity, jitter, missed_s, _ = self
        # A camera mostly follows its target. So its motion alone would mislead, until the target's own is known.
        if velocity or missed_s:
            x, y = x + camera.x, y + camera.y
        if velocity:
            life_s = tuning.velocity_life_s
            travel_s = math.exp(-missed_s / life_s) * life_s * share_after(elapsed_s, life_s)
            x, y = x + velocity[0] * travel_s, y + velocity[1] * travel_s
        return Estimate(x, y, width, height, velocity, jitter, missed_s + elapsed_s, missed_s)

    def innovation_cost(self, box: Box, tuning: MotionTuning) -> float:
        """The log-odds against `box` being this object, from place and shape alone."""
        spread = tuning.spread_sizes + tuning.spread_per_s_sizes * self.unseen_s + tuning.jitter_weight * self.jitter
        spread += 0 if self.velocity else tuning.no_velocity_sizes
        change = reshaping(self.width, self.height, box.width, box.height)
        return (
            tuning.distance_cost * math.log1p((self.distance(box) / spread) ** 2)
            + tuning.reshaping_cost * change / (1 + self.missed_s / tuning.reshaping_halved_s)
            + tuning.absence_cost * math.log1p(self.missed_s)
        )

    def corrected(self, box: Box, camera: CameraMotion, size_share: float, tuning: MotionTuning) -> Estimate:
        """After a sighting, whose size counts for `size_share`."""
        (x, y), unseen_s, velocity, jitter = box.centre, self.unseen_s, None, 0.0
        if self.velocity and self.missed_s < tuning.max_gap_s:
            gain = share_after(unseen_s, tuning.velocity_lag_s) / unseen_s
            velocity = self.velocity[0] + (x - self.x) * gain, self.velocity[1] + (y - self.y) * gain
        elif not self.missed_s:
            velocity = (x - self.x - camera.x) / unseen_s, (y - self.y - camera.y) / unseen_s
        if velocity:
            jitter = self.jitter + (self.distance(box) - self.jitter) * share_after(unseen_s, tuning.jitter_lag_s)
        width = self.width + (box.width - self.width) * size_share
        return Estimate(x, y, width, self.height + (box.height - self.height) * size_share, velocity, jitter)

    def inside(self, width: int, height: int) -> Estimate:
        x, y = min(max(self.x, 0), width), min(max(self.y, 0), height)
        return Estimate(x, y, min(max(self.width, 2), width), min(max(self.height, 2), height), *self[4:])
