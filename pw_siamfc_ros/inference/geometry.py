"""Where a network looks, and where its answers lie. Training and tracking share these rules."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from pw_siamfc_ros.imaging.box import Box

# For each backbone: the template's side, the context's side, the stride, and the side that gives one cell.
_BACKBONE_SIZES = {
    "mobilenet": (128, 128, 16, 16),
    "alexnet": (127, 128, 8, 175),
    "alexnet-official": (127, 127, 8, 175),
    "snapper": (18, 96, 16, 16),  # its template is a hint, with a pixel for every eighth of the crop's
}


def context_side(width: float, height: float) -> float:
    """The side of the square that holds a target and its surroundings."""
    padding = (width + height) / 2
    return math.sqrt((width + padding) * (height + padding))


@dataclass(frozen=True)
class Geometry:
    """All in crop pixels."""

    template_size: int
    search_size: int
    context_size: int  # what `context_side` is scaled to, in both crops
    stride: int
    cells: int  # along each side of the network's output

    @classmethod
    def of(cls, backbone: str, search_size: int) -> Geometry:
        template_size, context_size, stride, one_cell = _BACKBONE_SIZES[backbone]
        return cls(template_size, search_size, context_size, stride, (search_size - one_cell) // stride + 1)

    @property
    def fits_a_backbone(self) -> bool:
        return any(self == Geometry.of(backbone, self.search_size) for backbone in _BACKBONE_SIZES)

    @property
    def is_snappers(self) -> bool:
        return self == Geometry.of("snapper", self.search_size)

    def region(self, target: Box, crop_size: int) -> Box:
        """The part of the frame that a crop of `crop_size` around `target` shows."""
        side = context_side(target.width, target.height) * crop_size / self.context_size
        return Box.around(*target.centre, side, side)

    def cell_centres(self) -> np.ndarray:
        """x and y of every cell from the search crop's centre, shaped (2, cells * cells)."""
        steps = (np.arange(self.cells, dtype=np.float32) - (self.cells - 1) / 2) * self.stride
        return np.stack(np.meshgrid(steps, steps)).reshape(2, -1)
