"""A whole frame for the eye."""

from __future__ import annotations

import numpy as np

from pw_siamfc_ros.media.drawing import draw_result
from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.frame import Frame
from pw_siamfc_ros.tracking.result import Result


def preview(frame: Frame, result: Result | None, largest: tuple[int, int]) -> np.ndarray:
    """The frame as BGR, scaled down to fit in `largest` (width, height), with the result drawn on it."""
    scale = min(largest[0] / frame.width, largest[1] / frame.height, 1.0)
    size = max(round(frame.width * scale), 2), max(round(frame.height * scale), 2)
    picture = frame.sample(Box(0, 0, frame.width, frame.height), size)
    if result:
        draw_result(picture, result, scale)
    return picture
