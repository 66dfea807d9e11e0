"""Runs a model on a part of a frame."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.engines import choose_engine, compile_graph
from pw_siamfc_ros.tracking.frame import Frame
from pw_siamfc_ros.tracking.model_file import ModelError, find_model, read_model

Kernels = list[np.ndarray]
Colour = tuple[float, ...]


class Response(NamedTuple):
    """What the network says of each cell. The arrays hold until the model's next search."""

    scores: np.ndarray  # (cells,)
    boxes: np.ndarray  # (4, cells): centre x and y from the crop's centre, width and height, in crop pixels
    features: np.ndarray  # (cells, channels)
    crop: np.ndarray
    region: Box  # of the frame

    @property
    def scale(self) -> float:
        """Frame pixels in a crop pixel."""
        return self.region.width / len(self.crop)


class Model:
    def __init__(self, name: str, engine: str, threads: int) -> None:
        self.path = find_model(name)
        file, engine = read_model(self.path), choose_engine(engine)
        self.geometry, self.engine = file.geometry, f"{engine} {file.precision}"
        try:
            self._template = compile_graph(file.template_graph, engine, threads, exact=True)
            self._search = compile_graph(file.search_graph, engine, threads, exact=True)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{engine} cannot run {self.path}: {' '.join(str(error).split())}") from error

    def template(self, frame: Frame, target: Box, fill: Colour) -> Kernels:
        size = self.geometry.template_size
        crop = _crop(frame, self.geometry.region(target, size), size, fill)
        return [kernel.copy() for kernel in self._template(crop[None])]

    def search(self, frame: Frame, expected: Box, kernels: Kernels, fill: Colour) -> Response:
        size = self.geometry.search_size
        region = self.geometry.region(expected, size)
        crop = _crop(frame, region, size, fill)
        scores, boxes, features = self._search(crop[None], *kernels)
        return Response(scores, boxes, features, crop, region)


def _crop(frame: Frame, region: Box, size: int, fill: Colour) -> np.ndarray:
    """`region` as a square of `size`, with `fill` where it lies outside the frame."""
    step = region.width / size
    left, top = max(math.ceil(-region.x / step), 0), max(math.ceil(-region.y / step), 0)
    right = min(math.floor((frame.width - region.x) / step), size)
    bottom = min(math.floor((frame.height - region.y) / step), size)
    width, height = right - left, bottom - top
    if min(width, height) < 1:
        return np.full((size, size, 3), fill, np.uint8)
    seen = frame.sample(Box(region.x + left * step, region.y + top * step, width * step, height * step), (width, height))
    if width == height == size:
        return seen
    return cv2.copyMakeBorder(seen, top, size - bottom, left, size - right, cv2.BORDER_CONSTANT, value=fill)
