"""YUV encodings, read as BT.601 with limited range."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.frame import resample

# cvtColor has this conversion only for subsampled colour, which would blur a small target's.
_GAINS = np.array([[1.164, 2.017, 0], [1.164, -0.392, -0.813], [1.164, 0, 1.596]])
YUV_TO_BGR = np.column_stack([_GAINS, -_GAINS @ (16, 128, 128)])


class YuvFrame:
    """Y is channel `y` of `luma`; U and V are channels `u` and `v` of the smaller `chroma`.

    The two may be views on the same bytes: OpenCV would copy a whole plane whose pixels have gaps between them.
    """

    def __init__(self, luma: np.ndarray, y: int, chroma: np.ndarray, u: int, v: int) -> None:
        self.height, self.width = luma.shape[:2]
        if chroma.shape[:2] == (1, 1):  # OpenCV 4.5 cannot take an array of one pixel
            chroma = chroma.repeat(2, axis=0)
        self._luma, self._y, self._chroma, self._u, self._v = luma, y, chroma, u, v

    def sample(self, region: Box, size: tuple[int, int]) -> np.ndarray:
        down = self._chroma.shape[0] / self.height
        chroma_region = Box(region.x / 2, region.y * down, region.width / 2, region.height * down)
        luma, chroma = (
            cv2.split(resample(self._luma, region, size)),
            cv2.split(resample(self._chroma, chroma_region, size)),
        )
        return cv2.transform(cv2.merge([luma[self._y], chroma[self._u], chroma[self._v]]), YUV_TO_BGR)


def view_packed(pixels: np.ndarray, order: str) -> YuvFrame:
    """4:2:2. `pixels` is height x width x 2, and `order` names the four bytes of two pixels."""
    pairs = pixels.reshape(len(pixels), -1, 4)
    return YuvFrame(pixels, order.index("y"), pairs, order.index("u"), order.index("v"))


def view_planar(pixels: np.ndarray, order: str) -> YuvFrame:
    """4:2:0. `pixels` holds the rows of Y, then half as many rows of pairs in `order`."""
    height = len(pixels) * 2 // 3
    pairs = pixels[height:].reshape(height // 2, -1, 2)
    return YuvFrame(pixels[:height], 0, pairs, order.index("u"), order.index("v"))


def view_i420(pixels: np.ndarray) -> YuvFrame:
    """4:2:0 as OpenCV writes it: the rows of Y, then all of U, then all of V."""
    height = len(pixels) * 2 // 3
    return YuvFrame(pixels[:height], 0, cv2.merge(list(pixels[height:].reshape(2, height // 2, -1))), 0, 1)
