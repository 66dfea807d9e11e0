"""One object in one picture: the unit that every kind of training data is turned into."""

from __future__ import annotations

import os
from enum import IntEnum
from typing import NamedTuple

from pw_siamfc_ros.imaging.box import Box


class Kind(IntEnum):
    VIDEO = 0
    STILL = 1
    AERIAL_STILL = 2
    VALIDATION = 3


class Picture(NamedTuple):
    """An image file, a member of a zip file, or a frame of a video file."""

    path: str
    member: str | None = None
    frame: int | None = None
    upright: bool = True  # an image file is turned as its EXIF orientation says

    @property
    def source(self) -> str:
        """The file or folder that the other frames of its video share."""
        return os.path.dirname(self.path) if self.member is None and self.frame is None else self.path  # noqa: PTH120


class Sighting(NamedTuple):
    picture: Picture
    box: Box
    kind: Kind
    weight: float  # how often it is drawn, among those of its kind
    mask: bytes | None = None  # 64 x 64 bits over the box


class Track(NamedTuple):
    sightings: list[Sighting]  # of one object, in order
    reach: int  # how many sightings apart the two halves of a pair may lie
