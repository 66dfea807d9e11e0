"""The one box type."""

from __future__ import annotations

from typing import NamedTuple

SAME_OVERLAP = 0.5  # two boxes that overlap more are on one object


class Box(NamedTuple):
    """Pixels, from the top-left corner of the top-left pixel."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre_x: float, centre_y: float, width: float, height: float) -> Box:
        return cls(centre_x - width / 2, centre_y - height / 2, width, height)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height

    def intersection(self, other: Box) -> Box:
        """The shared part, with a side of zero where there is none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(left, top, max(right - left, 0.0), max(bottom - top, 0.0))

    def scaled(self, across: float, down: float) -> Box:
        return Box(self.x * across, self.y * down, self.width * across, self.height * down)

    def towards(self, other: Box, share: float) -> Box:
        return Box(*(own + (theirs - own) * share for own, theirs in zip(self, other, strict=True)))

    def overlap(self, other: Box) -> float:
        """Intersection over union."""
        shared = self.intersection(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0
