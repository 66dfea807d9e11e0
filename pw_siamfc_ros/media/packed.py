"""Encodings with all of a pixel's channels side by side."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.media.levels import Levels
from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.frame import resample


class PackedFrame:
    """`pixels` is height x width x channels. `to_bgr` is OpenCV's conversion, or None for BGR itself."""

    def __init__(self, pixels: np.ndarray, to_bgr: int | None) -> None:
        self.height, self.width = pixels.shape[:2]
        self._pixels, self._to_bgr, self._levels = pixels, to_bgr, Levels(pixels)

    def sample(self, region: Box, size: tuple[int, int]) -> np.ndarray:
        part = self._levels.to_8_bits(resample(self._pixels, region, size))
        return part if self._to_bgr is None else cv2.cvtColor(part, self._to_bgr)
