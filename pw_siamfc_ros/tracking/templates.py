"""What the network is told to look for: the target as it was picked, and as it has become."""

from __future__ import annotations

import cmath
import math

import cv2

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.camera_motion import CameraMotion
from pw_siamfc_ros.imaging.frame import ArrayFrame, Colour, Frame, crop_frame
from pw_siamfc_ros.inference.model import Kernels, Model
from pw_siamfc_ros.tracking.tuning import TemplateTuning


class _View:
    """The pixels about the target in one frame, wide enough for a template to be cut at any angle."""

    def __init__(self, model: Model, frame: Frame, box: Box, fill: Colour, roll: float) -> None:
        side = model.geometry.template_size + model.geometry.template_size // 4 * 2
        region = model.geometry.region(box, side)
        self._model, self._fill, self._roll = model, fill, roll
        self._pixels = crop_frame(frame, region, side, fill)
        self._sides = box.width * side / region.width, box.height * side / region.width

    def kernels(self, roll: float) -> Kernels:
        """As the camera would show the target at this roll."""
        pixels, side, angle = self._pixels, len(self._pixels), roll - self._roll
        if angle:
            matrix = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, -math.degrees(angle), 1)
            pixels = cv2.warpAffine(pixels, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
        box = Box.around(side / 2, side / 2, *CameraMotion(turn=cmath.rect(1, angle)).sides(*self._sides))
        return self._model.template(ArrayFrame(pixels), box, self._fill)


class Templates:
    """They turn with the picture, so that searches are cut upright and boxes need no turning back."""

    def __init__(self, model: Model, frame: Frame, box: Box, fill: Colour, tuning: TemplateTuning) -> None:
        self._model, self._fill, self._tuning = model, fill, tuning
        self._roll = self._shown_roll = self._recent_share = 0.0
        self._first_view = self._last_view = _View(model, frame, box, fill, 0.0)
        self.first = self.current = self._recent = self._first_view.kernels(0.0)

    def follow(self, camera: CameraMotion) -> None:
        self._roll += camera.roll
        if abs(self._roll - self._shown_roll) > self._tuning.turn_rad:
            self._shown_roll = self._roll
            self.first, self._recent = (view.kernels(self._roll) for view in (self._first_view, self._last_view))
            self.weigh(self._recent_share)

    def last_after(self, camera: CameraMotion) -> Kernels:
        return self._last_view.kernels(self._roll + camera.roll)

    def learn(self, frame: Frame, box: Box) -> None:
        self._last_view = _View(self._model, frame, box, self._fill, self._roll)
        self._recent = _blend(self._recent, self._last_view.kernels(self._roll), self._tuning.learning_share)

    def weigh(self, recent_share: float) -> None:
        self._recent_share, self.current = recent_share, _blend(self.first, self._recent, recent_share)


def _blend(old: Kernels, new: Kernels, share: float) -> Kernels:
    return [
        cv2.addWeighted(one.ravel(), 1 - share, other.ravel(), share, 0).reshape(one.shape)
        for one, other in zip(old, new, strict=True)
    ]
