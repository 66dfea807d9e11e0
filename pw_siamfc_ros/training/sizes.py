"""Batches differ in the size of their search, so that one set of weights serves every size up to the network's own."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from pw_siamfc_ros.inference.geometry import Geometry

_STEP_PX, _FEWEST_CELLS = 32, 8


def resized(geometry: Geometry, search_size: int) -> Geometry:
    cells = geometry.cells + (search_size - geometry.search_size) // geometry.stride
    return replace(geometry, search_size=search_size, cells=cells)


def draw_size(largest: Geometry, random: Random) -> Geometry:
    """Each size gets about the same processor time, so small ones come more often."""
    spare_px = max(largest.cells - _FEWEST_CELLS, 0) * largest.stride
    sides = [largest.search_size - less for less in range(0, spare_px + 1, _STEP_PX)]
    return resized(largest, random.choices(sides, [side**-2 for side in sides])[0])
