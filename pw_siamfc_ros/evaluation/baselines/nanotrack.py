"""NanoTrack (Honglin Chu), from its published ONNX files, on our engines. It keeps its own pixel conventions."""

from __future__ import annotations

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.inference.engines import compile_graph, usable_engines
from pw_siamfc_ros.tracking.result import Result, State

TEMPLATE_PX, SEARCH_PX, STRIDE_PX, MIN_SIDE_PX = 127, 255, 16, 10


class Version(NamedTuple):
    files: tuple[str, str]  # backbone and head
    cells: int
    window_weight: float
    shape_penalty: float
    size_rate: float


V2 = Version(("nanotrack_backbone_sim.onnx", "nanotrack_head_sim.onnx"), 16, 0.49, 0.15, 0.385)
V3 = Version(("nanotrack_backbone.onnx", "nanotrack_head.onnx"), 15, 0.455, 0.138, 0.348)


class NanoTrack:
    def __init__(self, version: Version, folder: Path, engine: str) -> None:
        backbone, head = (folder / name for name in version.files)
        self._version, engine = version, usable_engines(engine)[0]
        self._template_features = compile_graph(_load_graph(backbone, TEMPLATE_PX), engine)
        self._search_features = compile_graph(_load_graph(backbone), engine)
        self._head = compile_graph(_load_graph(head), engine)
        hann = np.hanning(version.cells)
        self._prior = version.window_weight * np.outer(hann, hann).ravel()

    def init(self, image: np.ndarray, box: Box) -> None:
        self._centre, self._size = np.array(box.centre) - 0.5, np.array([box.width, box.height])
        self._fill = cv2.mean(image)
        crop = self._crop(image, float(_context_side(*self._size)), TEMPLATE_PX)
        self._template = self._template_features(crop)[0].copy()

    def update(self, image: np.ndarray, *, time_s: float) -> Result:
        version, zoom = self._version, TEMPLATE_PX / float(_context_side(*self._size))
        features = self._search_features(self._crop(image, SEARCH_PX / zoom, SEARCH_PX))[0]
        logits, sides = (output.reshape(-1, version.cells**2) for output in self._head(self._template, features))

        scores, sizes = 0.5 + 0.5 * np.tanh((logits[1] - logits[0]) / 2), (sides[:2] + sides[2:]) / zoom
        growth = _context_side(*sizes) * zoom / TEMPLATE_PX
        stretch = sizes[0] / sizes[1] * self._size[1] / self._size[0]
        change = np.exp(np.abs(np.log(growth)) + np.abs(np.log(stretch)))
        penalised = scores * np.exp(version.shape_penalty * (1 - change))
        best = int(np.argmax((1 - version.window_weight) * penalised + self._prior))

        cell = np.array([best % version.cells, best // version.cells]) - version.cells // 2
        shift = (cell * STRIDE_PX + (sides[2:, best] - sides[:2, best]) / 2) / zoom
        size = self._size + version.size_rate * penalised[best] * (sizes[:, best] - self._size)
        self._centre = np.clip(self._centre + shift, 0, image.shape[1::-1])
        self._size = np.clip(size, MIN_SIDE_PX, image.shape[1::-1])
        box = Box.around(*self._centre.tolist(), *self._size.tolist())
        return Result(box, float(scores[best]), State.TRACKING, 0.0)

    def _crop(self, image: np.ndarray, side: float, size: int) -> np.ndarray:
        """A square of whole pixels about the centre, as (1, 3, size, size)."""
        side = max(round(side), 2)
        left, top = (math.floor(middle - side / 2) for middle in self._centre)
        part = image[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
        if not part.size:
            raise ValueError("the box is outside the image")
        if part.shape[:2] != (side, side):
            above, before = max(-top, 0), max(-left, 0)
            below, after = side - above - part.shape[0], side - before - part.shape[1]
            part = cv2.copyMakeBorder(part, above, below, before, after, cv2.BORDER_CONSTANT, value=self._fill)
        return np.array([cv2.split(cv2.resize(part, (size, size)))], np.float32)


def _context_side(width: np.ndarray, height: np.ndarray) -> np.ndarray:
    return np.sqrt((3 * width + height) * (width + 3 * height)) / 2


def _load_graph(path: Path, input_px: int | None = None) -> bytes:
    """The published backbone is fixed to the search crop's size; `input_px` sets another."""
    import onnx

    try:
        onnx.checker.check_model(str(path))
    except onnx.checker.ValidationError as error:
        raise ValueError(f"{path} is not an ONNX model, or is cut short") from error
    model = onnx.load(path)
    if input_px:
        for dimension in model.graph.input[0].type.tensor_type.shape.dim[2:]:
            dimension.dim_value = input_px
        model.graph.output[0].type.tensor_type.ClearField("shape")
        model.graph.ClearField("value_info")
    return model.SerializeToString()
