"""From 16 bits to 8."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

GRID = 48  # samples along each side that a frame's range is judged from
SPAN = 192  # grey levels for that range; the rest is left for a small target that is hotter or colder
LEAST_RANGE = 16  # counts; keeps a flat scene's noise from filling the span


class Levels:
    """Spreads the values that a frame really holds: a thermal scene spans a few hundred of the 65,536."""

    def __init__(self, pixels: np.ndarray) -> None:
        self._pixels = pixels

    def to_8_bits(self, part: np.ndarray) -> np.ndarray:
        """Every part of one frame gets the same mapping."""
        if part.dtype == np.uint8:
            return part
        gain, offset = self._mapping
        return cv2.addWeighted(part, gain, part, 0, offset, dtype=cv2.CV_8U)

    @cached_property
    def _mapping(self) -> tuple[float, float]:
        # Odd strides visit every colour of a mosaic.
        down, across = (side // GRID | 1 for side in self._pixels.shape[:2])
        values = np.sort(np.atleast_3d(self._pixels)[::down, ::across, :3], axis=None)
        outliers = len(values) // 100
        low, high = float(values[outliers]), float(values[-1 - outliers])
        gain = SPAN / max(high - low, LEAST_RANGE)
        return gain, 128 - gain * (low + high) / 2
