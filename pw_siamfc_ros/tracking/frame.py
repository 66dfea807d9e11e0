"""A picture that converts only the pixels that are read."""

from __future__ import annotations

from typing import Protocol

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box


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
