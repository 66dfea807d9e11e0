"""A picture that converts only the pixels that are read."""

from __future__ import annotations

import math
from typing import Protocol

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box

Colour = tuple[float, ...]


class Frame(Protocol):
    """What the tracker needs of a picture, whatever its encoding."""

    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...

    def sample(self, region: Box, size: tuple[int, int]) -> np.ndarray:
        """`region` scaled to `size` (width, height), as a new 8-bit BGR array."""


def resample(plane: np.ndarray, region: Box, size: tuple[int, int]) -> np.ndarray:
    """`region` of `plane` scaled to `size`, at a cost that depends on `size` alone."""
    step_x, step_y = region.width / size[0], region.height / size[1]
    # OpenCV counts from the centre of the first pixel; boxes count from its corner.
    to_plane = np.array([[step_x, 0, region.x + (step_x - 1) / 2], [0, step_y, region.y + (step_y - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, to_plane, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def crop_frame(frame: Frame, region: Box, size: int, fill: Colour) -> np.ndarray:
    """`region` as a square of `size`, with `fill` where it lies outside the frame."""
    step_x, step_y = region.width / size, region.height / size
    left, top = max(math.ceil(-region.x / step_x), 0), max(math.ceil(-region.y / step_y), 0)
    right = min(math.floor((frame.width - region.x) / step_x), size)
    bottom = min(math.floor((frame.height - region.y) / step_y), size)
    width, height = right - left, bottom - top
    if min(width, height) < 1:
        return np.full((size, size, 3), fill, np.uint8)
    inside = Box(region.x + left * step_x, region.y + top * step_y, width * step_x, height * step_y)
    seen = frame.sample(inside, (width, height))
    if width == height == size:
        return seen
    return cv2.copyMakeBorder(seen, top, size - bottom, left, size - right, cv2.BORDER_CONSTANT, value=fill)


class ArrayFrame:
    """An 8-bit BGR, BGRA or grey array."""

    def __init__(self, pixels: np.ndarray) -> None:
        if pixels.dtype != np.uint8 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (1,), (3,), (4,)):
            raise ValueError(f"an image must be 8-bit BGR or grey, not {pixels.dtype} of shape {pixels.shape}")
        if not pixels.size:
            raise ValueError(f"the image is empty: its shape is {pixels.shape}")
        self.pixels = pixels
        self.height, self.width = pixels.shape[:2]

    def sample(self, region: Box, size: tuple[int, int]) -> np.ndarray:
        part = resample(self.pixels, region, size)
        if part.ndim == 2:
            return cv2.cvtColor(part, cv2.COLOR_GRAY2BGR)
        return part if part.shape[2] == 3 else cv2.cvtColor(part, cv2.COLOR_BGRA2BGR)
