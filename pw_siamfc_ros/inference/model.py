"""Runs a model on a part of a frame."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.frame import Colour, Frame, crop_frame
from pw_siamfc_ros.inference.compiled_model import CompiledModel

Kernels = list[np.ndarray]
_NO_FEATURES = np.empty((0, 0))


class Response(NamedTuple):
    """What the network says of each cell. Scores, boxes and features hold only until the model's next search."""

    scores: np.ndarray  # (cells,), where 1 is what the network typically gives a target
    boxes: np.ndarray  # (4, cells): centre x and y from the crop's centre, width and height, in crop pixels
    crop: np.ndarray
    region: Box  # of the frame
    features: np.ndarray  # (channels, cells). A model of format 1 has no channels


class Model(CompiledModel):
    def __init__(self, name: str, engine: str, threads: int) -> None:
        super().__init__(name, engine, threads, is_snapper=False)

    def template(self, frame: Frame, target: Box, fill: Colour) -> Kernels:
        size = self.geometry.template_size
        crop = crop_frame(frame, self.geometry.region(target, size), size, fill)
        return [kernel.copy() for kernel in self._template(crop[None])]

    def search(self, frame: Frame, expected: Box, kernels: Kernels, fill: Colour) -> Response:
        size = self.geometry.search_size
        x, y, side, _ = self.geometry.region(expected, size)
        # Whole pixels are quicker to cut, and even ones are whole in a camera's half-size colour planes too.
        region = Box(*(2 * round(value / 2) for value in (x, y, *[max(side, 2)] * 2)))
        crop = crop_frame(frame, region, size, fill)
        scores, boxes, *features = self._search(crop[None], *kernels)
        return Response(scores, boxes, crop, region, features[0] if features else _NO_FEATURES)
