"""A frame for the eye, with the tracker's results drawn on it."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.imaging.levels import to_8_bits

STATE_COLOURS = {"TRACKING": (90, 230, 60), "COASTING": (0, 190, 255), "LOST": (70, 70, 255)}
FONT = cv2.FONT_HERSHEY_SIMPLEX
Drawable = tuple[Box, float, Enum, float]  # a tracker's Result


def annotate(
    frame: Frame, results: Mapping[int, Drawable], largest: tuple[int, int] | None = None, primary_id: int = 0
) -> np.ndarray:
    """A BGR copy of the whole frame, scaled down to fit in `largest`. Several targets show their ids."""
    size = fitted_size((frame.width, frame.height), largest)
    picture = to_8_bits(frame.sample(Box(0, 0, frame.width, frame.height), size))
    for track_id, (box, score, state, _) in sorted(results.items(), key=lambda item: item[0] == primary_id):
        label, is_primary = f"{state.name} {score:.2f}", track_id == primary_id
        if len(results) > 1:  # longer labels would hide the neighbours
            label = str(track_id)
        box = box.scaled(size[0] / frame.width, size[1] / frame.height)
        _draw(picture, box, label, STATE_COLOURS[state.name], is_bold=is_primary and len(results) > 1)
    return picture


def fitted_size(size: tuple[int, int], largest: tuple[int, int] | None) -> tuple[int, int]:
    scale = min(largest[0] / size[0], largest[1] / size[1], 1.0) if largest else 1.0
    return max(round(size[0] * scale), 2), max(round(size[1] * scale), 2)


def _draw(bgr: np.ndarray, box: Box, label: str, colour: tuple[int, int, int], *, is_bold: bool) -> None:
    height, width = bgr.shape[:2]
    thickness = max(1, round(height / 360))
    left, top, box_width, box_height = map(round, box)
    cv2.rectangle(bgr, (left, top), (left + box_width, top + box_height), colour, thickness * (1 + is_bold))

    font_scale, margin = max(0.35, height / 1300), 2 * thickness
    (text_width, text_height), _ = cv2.getTextSize(label, FONT, font_scale, 1)
    label_width, label_height = text_width + 2 * margin, text_height + 2 * margin
    # The label stays in view when the box leaves it.
    x, y = max(0, min(left, width - label_width)), min(height, max(top - margin, label_height))
    cv2.rectangle(bgr, (x, y - label_height), (x + label_width, y), colour, cv2.FILLED)
    cv2.putText(bgr, label, (x + margin, y - margin), FONT, font_scale, (0, 0, 0), 1, cv2.LINE_AA)
