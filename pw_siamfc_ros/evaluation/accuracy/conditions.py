"""What a flight does to the picture and to the first box. Each changes one frame and its box, `step` frames in."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from pw_siamfc_ros.evaluation.accuracy.other_scenes import ABSENT

ONSET = 10  # the step at which the trouble starts
RAMP = 40  # steps that a gradual one takes
TAP_PX = 48.0

Picture = tuple[np.ndarray, np.ndarray]  # pixels, and the box in them


class Excerpt:
    """What a condition may know of the run as a whole."""

    def __init__(self, boxes: np.ndarray, seed: tuple[int, ...]) -> None:
        self.random, self.first_box = np.random.default_rng(seed), boxes[0]
        steps, seen = np.arange(len(boxes)), ~np.isnan(boxes[:, 0])
        path = np.column_stack([np.interp(steps, steps[seen], axis) for axis in _centre(boxes[seen]).T])
        self.aims = [path[0]]  # of a gimbal that closes half of its error in each frame
        for centre in path[1:]:
            self.aims.append(self.aims[-1] + (centre - self.aims[-1]) * 0.5)


def clean(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    return image, box


def dimmed(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    return image // 2 if step >= ONSET else image, box


def brightened(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    return cv2.convertScaleAbs(image, alpha=1.6) if step >= ONSET else image, box


def grey(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), box


def hot_object(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    """A 16-bit thermal picture, with something hot in the top corner that is further from the pick."""
    counts = 7000 + 2 * cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).astype(np.uint16)
    if step >= ONSET:
        width, height = _size(image)
        left = 0 if _centre(excerpt.first_box)[0] > width / 2 else width - width // 7
        counts[: height // 7, left : left + width // 7] += 3000
    return counts, box


def turning(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    return _through_gimbal(image, box, excerpt.aims[step], angle_deg=3 * min(max(step - ONSET, 0), RAMP))


def zoom_out_step(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    return _through_gimbal(image, box, excerpt.aims[step], zoom=1 if step >= ONSET else 2.5)


def closing_in(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    """Shrunk by averaging, so that the far target has no more detail than a camera would give it."""
    image, box = _through_gimbal(image, box, excerpt.aims[step])
    scale = 0.3 * 4 ** np.clip((step - ONSET) / RAMP, 0, 1)
    scaled = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    margin = (_size(image) - _size(scaled)) // 2
    return _warp(scaled, np.c_[np.eye(2), margin], _size(image)), box * scale + np.r_[margin, 0, 0]


def analog_link(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    if step % 25 >= 22:
        return cv2.merge([excerpt.random.integers(0, 256, image.shape[:2], np.uint8)] * 3), ABSENT
    noise = excerpt.random.integers(-14, 15, image.shape[:2], np.int8)
    return cv2.add(image, cv2.merge([noise] * 3), dtype=cv2.CV_8U), box


def crosshair(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    image, box = _through_gimbal(image, box, excerpt.aims[step], drift_px=max(step - ONSET, 0) * np.array([2.6, 1.5]))
    for level, thickness in ((0, 4), (255, 2)):
        cv2.drawMarker(image, (_size(image) // 2).tolist(), (level,) * 3, cv2.MARKER_CROSS, 40, thickness)
    return image, box


def drawn(scale: float, shift: float, excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    """The first box is `scale` times the true one, and `shift` of its size away in any direction."""
    if step:
        return image, box
    way = excerpt.random.uniform(0, 2 * np.pi)
    return image, _around(_centre(box) + shift * box[2:] * [np.cos(way), np.sin(way)], box[2:] * scale)


def tap(excerpt: Excerpt, step: int, image: np.ndarray, box: np.ndarray) -> Picture:
    """A point says nothing of size, so a peer's first box is a square of one size about it."""
    if step:
        return image, box
    return image, _around(_centre(box) + excerpt.random.uniform(-0.2, 0.2, 2) * box[2:], np.full(2, TAP_PX))


GONE = "gone"  # clean, until another scene takes the clip's place
_OF_PICTURE = (clean, dimmed, brightened, grey, hot_object, turning, zoom_out_step, closing_in, analog_link, crosshair)
CONDITIONS: dict[str, Callable[[Excerpt, int, np.ndarray, np.ndarray], Picture]] = {
    **{change.__name__: change for change in _OF_PICTURE},
    GONE: clean,
    "loose_box": partial(drawn, 1.8, 0.15),
    "tight_box": partial(drawn, 0.55, 0.1),
    "box_off_centre": partial(drawn, 1.1, 0.35),
    "tap": tap,
    "snapped_box": clean,
}
PICKS = dict.fromkeys(("loose_box", "tight_box", "box_off_centre", "snapped_box"), "rough") | {"tap": "tap"}


def _through_gimbal(
    image: np.ndarray,
    box: np.ndarray,
    aim: np.ndarray,
    angle_deg: float = 0,
    zoom: float = 1,
    drift_px: np.ndarray | float = 0,
) -> Picture:
    """With `aim` in the middle of the picture, or `drift_px` from it."""
    matrix = cv2.getRotationMatrix2D(aim.tolist(), angle_deg, zoom)
    matrix[:, 2] += _size(image) / 2 + drift_px - aim
    # An object is rounder than its box, so what turns is the ellipse inside.
    sides = np.sqrt(np.square(matrix[:, :2]) @ np.square(box[2:]))
    return _warp(image, matrix, _size(image)), _around(matrix @ np.r_[_centre(box), 1], sides)


def _warp(image: np.ndarray, matrix: np.ndarray, size: np.ndarray) -> np.ndarray:
    return cv2.warpAffine(image, matrix, size.tolist(), borderMode=cv2.BORDER_REPLICATE)


def _size(image: np.ndarray) -> np.ndarray:
    return np.array(image.shape[1::-1])


def _centre(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., :2] + boxes[..., 2:] / 2


def _around(centre: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return np.r_[centre - sides / 2, sides]
