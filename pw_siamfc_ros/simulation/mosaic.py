"""Many targets in one picture, for measurements."""

from __future__ import annotations

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.simulation.scene import Scene

_ACROSS = 4


class Mosaic:
    """Sixteen copies of a small scene, each with its car."""

    def __init__(self, width: int, height: int, frame_count: int) -> None:
        self._width, self._height = width // _ACROSS, height // _ACROSS
        self._scene = Scene(self._width, self._height, frame_count, vehicle_px=36, seed=2)
        self.fps = self._scene.fps

    def frame(self, index: int) -> np.ndarray:
        return np.tile(self._scene.frame(index), (_ACROSS, _ACROSS, 1))

    def boxes(self, index: int) -> list[Box]:
        box = self._scene.box(index)
        return [
            box._replace(x=box.x + column * self._width, y=box.y + row * self._height)
            for row, column in np.ndindex(_ACROSS, _ACROSS)
        ]
