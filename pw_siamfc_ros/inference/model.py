"""Runs a model on a part of a frame."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.frame import ArrayFrame, Colour, Frame, crop_frame
from pw_siamfc_ros.inference.engines import compile_graph, usable_engines
from pw_siamfc_ros.inference.model_file import ModelError, find_model, read_model

Kernels = list[np.ndarray]
_NO_FEATURES = np.empty((0, 0))


class Response(NamedTuple):
    """What the network says of each cell. Scores, boxes and features hold only until the model's next search."""

    scores: np.ndarray  # (cells,), where 1 is what the network typically gives a target
    boxes: np.ndarray  # (4, cells): centre x and y from the crop's centre, width and height, in crop pixels
    crop: np.ndarray
    region: Box  # of the frame
    features: np.ndarray  # (channels, cells). A model of format 1 has no channels


class Model:
    def __init__(self, name: str, engine: str, threads: int) -> None:
        self.path = find_model(name)
        file, faults = read_model(self.path), []
        self.geometry = file.geometry
        for candidate in usable_engines(engine):
            try:
                self._template = compile_graph(file.template_graph, candidate, threads, exact=True)
                self._search = compile_graph(file.search_graph, candidate, threads, exact=True)
                self._try_out()
            except Exception as error:  # ONNX Runtime's errors share no narrower base
                faults.append(f"{candidate} cannot run {self.path}: {' '.join(str(error).split())}")
            else:
                self.engine = f"{candidate} {file.precision}"
                return
        raise ModelError("; ".join(faults))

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

    def _try_out(self) -> None:
        """Graphs that do not fit each other or their description should fail now, and not on the first target."""
        frame, box, fill = ArrayFrame(np.full((64, 64), 114, np.uint8)), Box(24, 24, 16, 16), (114.0,) * 3
        scores = self.search(frame, box, self.template(frame, box, fill), fill).scores
        if scores.shape != (self.geometry.cells**2,) or not np.isfinite(scores).all():
            raise ValueError(f"it does not give {self.geometry.cells} x {self.geometry.cells} finite scores")
