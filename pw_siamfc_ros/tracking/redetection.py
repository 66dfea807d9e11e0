"""Chooses where to search for a target that is unseen, so that the whole frame is covered, likely places first."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.imaging.analysed_frame import THUMBNAIL_SIZE, AnalysedFrame
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.tracking.motion import Estimate
from pw_siamfc_ros.tracking.tuning import RedetectionTuning

_COLUMNS, _ROWS = THUMBNAIL_SIZE[0] // 2, THUMBNAIL_SIZE[1] // 2


class Redetection:
    """Lives from a loss to the next sighting."""

    def __init__(self, frame_size: tuple[int, int], last_seen: Box, tuning: RedetectionTuning) -> None:
        self._step = frame_size[0] / _COLUMNS, frame_size[1] / _ROWS
        self._xs = (np.arange(_COLUMNS, dtype=np.float32) + 0.5) * self._step[0]
        self._ys = (np.arange(_ROWS, dtype=np.float32)[:, None] + 0.5) * self._step[1]
        self._last_seen, self._tuning = last_seen, tuning
        self._waited_s = np.full((_ROWS, _COLUMNS), tuning.first_wait_s, np.float32)

    def advance(self, elapsed_s: float, searched: Box) -> None:
        self._waited_s += elapsed_s
        self._mark(searched)

    def places(self, count: int, target: Estimate, analysed: AnalysedFrame, colour_shares: np.ndarray) -> list[Box]:
        if count <= 0:
            return []
        # A camera that follows the target keeps it near its last place in the picture, whatever the prediction says.
        radius = target.size * (self._tuning.radius_sizes + self._tuning.radius_per_s_sizes * target.unseen_s)
        chances = self._near(target.x, target.y, radius) + self._near(*self._last_seen.centre, radius)
        chances *= self._coloured(target, analysed, colour_shares)
        places, zoom = [], self._tuning.zoom
        for _ in range(count):
            row, column = divmod(int((chances * np.square(self._waited_s)).argmax()), _COLUMNS)
            x, y = (column + 0.5) * self._step[0], (row + 0.5) * self._step[1]
            places.append(Box.around(x, y, target.width * zoom, target.height * zoom))
            self._mark(places[-1])
        return places

    def _near(self, x: float, y: float, radius: float) -> np.ndarray:
        return 1 / (1 + np.square((self._xs - x) / radius) + np.square((self._ys - y) / radius))

    def _coloured(self, target: Estimate, analysed: AnalysedFrame, colour_shares: np.ndarray) -> np.ndarray:
        """High where the frame has colours that are common on the target and rare elsewhere."""
        frame_shares, bins = analysed.colours
        odds = (colour_shares / (frame_shares + self._tuning.rare_colour_floor)).take(bins)
        window = max(round(target.width / self._step[0]), 1), max(round(target.height / self._step[1]), 1)
        cells = cv2.resize(odds, (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA)
        return cv2.blur(cells, window) + self._tuning.any_colour_odds

    def _mark(self, searched: Box) -> None:
        reach = Estimate.at(searched).size * self._tuning.reach_sizes
        across, down = (
            slice(max(round((centre - reach) / step), 0), max(round((centre + reach) / step), 0))
            for centre, step in zip(searched.centre, self._step, strict=True)
        )
        self._waited_s[down, across] = 0
        x, y = searched.centre  # a tiny target's reach may round to no cell at all
        self._waited_s[min(int(y / self._step[1]), _ROWS - 1), min(int(x / self._step[0]), _COLUMNS - 1)] = 0
