"""Chooses where to search for a target that is unseen, so that the whole frame is covered, likely places first."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.camera_motion import THUMBNAIL_SIZE
from pw_siamfc_ros.tracking.estimate import Estimate
from pw_siamfc_ros.tracking.geometry import context_side
from pw_siamfc_ros.tracking.signature import colour_bins, colour_counts

_COLUMNS, _ROWS = THUMBNAIL_SIZE[0] // 2, THUMBNAIL_SIZE[1] // 2
_ZOOM = 1.2  # a wider look covers more, and the network bears it
_REACH = 0.5  # of the context's side: how far from its centre a search sees well
_RADIUS, _RADIUS_PER_S = 0.7, 0.5  # likewise: how far from its prediction the target is likely to be
_FIRST_WAIT_S = 3.0
_RARE_COLOUR, _ANY_COLOUR = 0.002, 0.3


class Scan:
    """Lives from a loss to the next sighting."""

    def __init__(self, frame_size: tuple[int, int], last_seen: Box) -> None:
        self._step = frame_size[0] / _COLUMNS, frame_size[1] / _ROWS
        self._xs = (np.arange(_COLUMNS, dtype=np.float32) + 0.5) * self._step[0]
        self._ys = (np.arange(_ROWS, dtype=np.float32)[:, None] + 0.5) * self._step[1]
        self._last_seen = last_seen
        self._waited_s = np.full((_ROWS, _COLUMNS), _FIRST_WAIT_S, np.float32)

    def advance(self, elapsed_s: float, searched: Box) -> None:
        self._waited_s += elapsed_s
        self._mark(searched)

    def places(self, count: int, target: Estimate, thumbnail: np.ndarray, colour_shares: np.ndarray) -> list[Box]:
        # A camera that follows the target keeps it near its last place in the picture, whatever the prediction says.
        radius = 2 * target.size * (_RADIUS + _RADIUS_PER_S * target.unseen_s)
        chances = self._near(target.x, target.y, radius) + self._near(*self._last_seen.centre, radius)
        chances *= self._coloured(target, thumbnail, colour_shares)
        places = []
        for _ in range(count):
            row, column = divmod(int((chances * np.square(self._waited_s)).argmax()), _COLUMNS)
            x, y = (column + 0.5) * self._step[0], (row + 0.5) * self._step[1]
            places.append(Box.around(x, y, target.width * _ZOOM, target.height * _ZOOM))
            self._mark(places[-1])
        return places

    def _near(self, x: float, y: float, radius: float) -> np.ndarray:
        return 1 / (1 + np.square((self._xs - x) / radius) + np.square((self._ys - y) / radius))

    def _coloured(self, target: Estimate, thumbnail: np.ndarray, colour_shares: np.ndarray) -> np.ndarray:
        """High where the frame has colours that are common on the target and rare elsewhere."""
        counts = colour_counts(thumbnail)
        odds = (colour_shares / (counts / counts.sum() + _RARE_COLOUR)).take(colour_bins(thumbnail))
        window = max(round(target.width / self._step[0]), 1), max(round(target.height / self._step[1]), 1)
        return cv2.blur(cv2.resize(odds, (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA), window) + _ANY_COLOUR

    def _mark(self, searched: Box) -> None:
        reach = context_side(searched.width, searched.height) * _REACH
        across, down = (
            slice(max(round((centre - reach) / step), 0), max(round((centre + reach) / step), 0))
            for centre, step in zip(searched.centre, self._step, strict=True)
        )
        self._waited_s[down, across] = 0
        x, y = searched.centre  # a tiny target's reach may round to no cell at all
        self._waited_s[min(int(y / self._step[1]), _ROWS - 1), min(int(x / self._step[0]), _COLUMNS - 1)] = 0
