"""YUV encodings, read as BT.601 with limited range."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.frame import resample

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

    @property
    def byte_count(self) -> int:
        return self._luma.nbytes + self._chroma.nbytes

    def halved(self) -> YuvFrame:
        """The same picture, of the same size, held as 4:2:0 at half the resolution."""
        luma = cv2.resize(self._luma, None, fx=0.5, fy=0.5)
        chroma = cv2.split(cv2.resize(self._chroma, (-(-self.width // 4), -(-self.height // 4))))
        half = YuvFrame(cv2.extractChannel(luma, self._y), 0, cv2.merge([chroma[self._u], chroma[self._v]]), 0, 1)
        half.width, half.height = self.width, self.height
        return half

    def sample(self, region: Box, size: tuple[int, int]) -> np.ndarray:
        luma, chroma = (cv2.split(self._sample_plane(plane, region, size)) for plane in (self._luma, self._chroma))
        return cv2.transform(cv2.merge([luma[self._y], chroma[self._u], chroma[self._v]]), YUV_TO_BGR)

    def _sample_plane(self, plane: np.ndarray, region: Box, size: tuple[int, int]) -> np.ndarray:
        across, down = plane.shape[1] / self.width, plane.shape[0] / self.height
        return resample(
            plane, Box(region.x * across, region.y * down, region.width * across, region.height * down), size
        )


def view_packed(pixels: np.ndarray, order: str) -> YuvFrame:
    """4:2:2. `pixels` is height x width x 2, and `order` names the four bytes of two pixels."""
    pairs = pixels.reshape(len(pixels), -1, 4)
    return YuvFrame(pixels, order.index("y"), pairs, order.index("u"), order.index("v"))


def view_planar(luma: np.ndarray, pairs: np.ndarray, order: str) -> YuvFrame:
    """4:2:0 or 4:4:4. `order` names the two bytes of a pair."""
    return YuvFrame(luma, 0, pairs, order.index("u"), order.index("v"))


def view_i420(pixels: np.ndarray) -> YuvFrame:
    """4:2:0 as OpenCV writes it: the rows of Y, then all of U, then all of V."""
    height = len(pixels) * 2 // 3
    return YuvFrame(pixels[:height], 0, cv2.merge(list(pixels[height:].reshape(2, height // 2, -1))), 0, 1)
