"""Where one object is, and where it is going."""

from __future__ import annotations

import math
from dataclasses import dataclass

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.camera_motion import Shift
from pw_siamfc_ros.tracking.candidates import reshaping
from pw_siamfc_ros.tracking.geometry import context_side

_VELOCITY_LAG_S = 0.25
_VELOCITY_LIFE_S = 2.0  # unseen, an object is expected to slow down
_MAX_GAP_S = 0.5  # for two sightings to give a velocity
_JITTER_LAG_S = 0.3
_FIRST_SIZE_LAG_S = 10.0
# The spread of the next position, in sizes of the object.
_SPREAD, _SPREAD_PER_S, _SPREAD_PER_JITTER, _SPREAD_WITHOUT_VELOCITY = 0.35, 1.2, 1.5, 0.5
# In log-odds.
_DISTANCE_COST, _RESHAPING_COST, _ABSENCE_COST = 2.0, 2.0, 3.0


def share_after(elapsed_s: float, lag_s: float) -> float:
    """How far a lagging average moves towards a new value, whatever the frame rate."""
    return 1 - math.exp(-elapsed_s / lag_s)


@dataclass(slots=True)
class Estimate:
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

    def predict(self, elapsed_s: float, camera: Shift) -> None:
        self.missed_s = self.unseen_s
        self.unseen_s += elapsed_s
        # A camera mostly follows its target. So its motion alone would mislead, until the target's own is known.
        if self.velocity or self.missed_s:
            self.x += camera.x
            self.y += camera.y
        if self.velocity:
            fresh = math.exp(-self.missed_s / _VELOCITY_LIFE_S)
            travel_s = fresh * _VELOCITY_LIFE_S * share_after(elapsed_s, _VELOCITY_LIFE_S)
            self.x += self.velocity[0] * travel_s
            self.y += self.velocity[1] * travel_s

    def surprise(self, box: Box) -> float:
        """The log-odds against `box` being this object, from place and shape alone."""
        spread = _SPREAD + _SPREAD_PER_S * self.unseen_s + _SPREAD_PER_JITTER * self.jitter
        spread += 0 if self.velocity else _SPREAD_WITHOUT_VELOCITY
        return (
            _DISTANCE_COST * math.log1p((self.distance(box) / spread) ** 2)
            + _RESHAPING_COST * reshaping(self.width, self.height, box.width, box.height) / (1 + 2 * self.missed_s)
            + _ABSENCE_COST * math.log1p(self.missed_s)
        )

    def distance(self, box: Box) -> float:
        """In sizes of the object."""
        return math.dist(box.centre, (self.x, self.y)) / self.size

    def seen_at(self, box: Box, camera: Shift, size_share: float) -> Estimate:
        """The estimate after a sighting, whose size counts for `size_share`."""
        x, y = box.centre
        velocity, jitter = None, 0.0
        if self.velocity and self.missed_s < _MAX_GAP_S:
            gain = share_after(self.unseen_s, _VELOCITY_LAG_S) / self.unseen_s
            velocity = self.velocity[0] + (x - self.x) * gain, self.velocity[1] + (y - self.y) * gain
        elif not self.missed_s:
            velocity = (x - self.x - camera.x) / self.unseen_s, (y - self.y - camera.y) / self.unseen_s
        if velocity:
            jitter = self.jitter + (self.distance(box) - self.jitter) * share_after(self.unseen_s, _JITTER_LAG_S)
        width = self.width + (box.width - self.width) * size_share
        return Estimate(x, y, width, self.height + (box.height - self.height) * size_share, velocity, jitter)

    def lean_towards(self, first: Box, elapsed_s: float) -> None:
        """Errors of size add up from frame to frame, so the size is drawn gently to the first."""
        share = share_after(elapsed_s, _FIRST_SIZE_LAG_S)
        self.width *= min(max(first.width / self.width, 0.5), 2) ** share
        self.height *= min(max(first.height / self.height, 0.5), 2) ** share

    def keep_inside(self, width: int, height: int) -> None:
        self.x, self.y = min(max(self.x, 0), width), min(max(self.y, 0), height)
        self.width, self.height = min(max(self.width, 2), width), min(max(self.height, 2), height)
