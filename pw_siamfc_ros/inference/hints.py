"""What the user said of an object, as a small picture that the snapper reads beside its crop."""

from __future__ import annotations

import numpy as np

from pw_siamfc_ros.inference.geometry import Geometry

_NEUTRAL, _LEVELS_PER_PX = 114, 1.5


def draw_hint(geometry: Geometry, width: float = 0.0, height: float = 0.0) -> np.ndarray:
    """For a box of so many crop pixels about the crop's centre. A tap has no size.

    The channels hold how far each pixel lies outside the box's sides, outside its top and bottom, and whether inside.
    """
    side, step = geometry.template_size, geometry.search_size / geometry.template_size
    distances = np.abs(np.arange(side) - (side - 1) / 2) * step
    across, down = np.meshgrid(distances - width / 2, distances - height / 2)
    inside = 255 * np.clip(0.5 - np.maximum(across, down) / step, 0, 1) if width else np.full_like(across, _NEUTRAL)
    channels = _NEUTRAL + across * _LEVELS_PER_PX, _NEUTRAL + down * _LEVELS_PER_PX, inside
    return np.dstack(channels).clip(0, 255).round().astype(np.uint8)
