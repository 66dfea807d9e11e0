"""The tracker's result, drawn on a picture."""

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.frame import Frame
from pw_siamfc_ros.tracking.result import Result, State

STATE_COLOURS = {State.TRACKING: (90, 230, 60), State.COASTING: (0, 190, 255), State.LOST: (70, 70, 255)}
FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_result(bgr: np.ndarray, result: Result, scale: float = 1.0) -> None:
    """Draw in place. `scale` is the size of `bgr` over the size of the frame that was tracked."""
    height, width = bgr.shape[:2]
    colour, thickness = STATE_COLOURS[result.state], max(1, round(height / 360))
    left, top, box_width, box_height = (round(value * scale) for value in result.box)
    cv2.rectangle(bgr, (left, top), (left + box_width, top + box_height), colour, thickness)

    label, font_scale, margin = f"{result.state.name} {result.score:.2f}", max(0.35, height / 1300), 2 * thickness
    (text_width, text_height), _ = cv2.getTextSize(label, FONT, font_scale, 1)
    label_width, label_height = text_width + 2 * margin, text_height + 2 * margin
    # The label stays in view when the box leaves it.
    x, y = max(0, min(left, width - label_width)), min(height, max(top - margin, label_height))
    cv2.rectangle(bgr, (x, y - label_height), (x + label_width, y), colour, cv2.FILLED)
    cv2.putText(bgr, label, (x + margin, y - margin), FONT, font_scale, (0, 0, 0), 1, cv2.LINE_AA)


def annotate(frame: Frame, result: Result) -> np.ndarray:
    """A BGR copy of the whole frame, with the result drawn on it."""
    bgr = frame.sample(Box(0, 0, frame.width, frame.height), (frame.width, frame.height))
    draw_result(bgr, result)
    return bgr
