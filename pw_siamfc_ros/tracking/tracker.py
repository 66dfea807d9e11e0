"""The tracker."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.checks import as_frame, target_box
from pw_siamfc_ros.tracking.frame import Frame
from pw_siamfc_ros.tracking.geometry import context_side
from pw_siamfc_ros.tracking.model import Model
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.settings import Settings


class Tracker:
    def __init__(self, **settings: Any) -> None:
        self.settings = Settings(**settings)
        self.model = Model(self.settings.model, self.settings.engine, self.settings.threads)
        self.engine = self.model.engine
        window = np.hanning(self.model.geometry.cells)
        self._window = np.outer(window, window).ravel()

    def init(self, image: np.ndarray | Frame, box: Iterable[float], time_s: float = 0.0) -> None:
        frame = as_frame(image)
        self._box = target_box(box, frame)
        self._fill = cv2.mean(frame.sample(Box(0, 0, frame.width, frame.height), (32, 32)))[:3]
        self._kernels = self.model.template(frame, self._box, self._fill)
        self._size, self._time_s, self._seen_s = (frame.width, frame.height), time_s, time_s

    def update(self, image: np.ndarray | Frame, time_s: float) -> Result:
        frame, settings, box = as_frame(image), self.settings, self._box
        if time_s < self._time_s or (frame.width, frame.height) != self._size:
            raise ValueError("time went back, or the image's size changed")
        self._time_s = time_s
        response = self.model.search(frame, box, self._kernels, self._fill)
        x, y, width, height = response.boxes * response.scale
        padding = (width + height) / 2
        growth = np.sqrt((width + padding) * (height + padding)) / context_side(box.width, box.height)
        change = np.exp(abs(np.log(growth)) + abs(np.log(width / height * box.height / box.width)))
        scores = response.scores * np.exp(-settings.shape_penalty * (change - 1))
        best = np.argmax(scores * (1 - settings.window_weight) + self._window * settings.window_weight)
        rate = float(scores[best]) * settings.size_rate
        self._box = Box.around(
            min(max(box.centre[0] + float(x[best]), 0), frame.width),
            min(max(box.centre[1] + float(y[best]), 0), frame.height),
            min(max(box.width + (float(width[best]) - box.width) * rate, 4), frame.width),
            min(max(box.height + (float(height[best]) - box.height) * rate, 4), frame.height),
        )
        score = float(response.scores[best])
        if score > 0.25:
            self._seen_s = time_s
        unseen_s = time_s - self._seen_s
        state = State.TRACKING if score > 0.25 else State.COASTING if unseen_s < 1 else State.LOST
        return Result(self._box, score, state, unseen_s)
