"""Runs a snapper: the network that finds an object's box from a tap or a rough box."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.inference.compiled_model import CompiledModel
from pw_siamfc_ros.inference.hints import draw_hint


class Guess(NamedTuple):
    score: float  # 1 is what the network typically gives an object
    box: Box


class Snapper(CompiledModel):
    def __init__(self, name: str, engine: str, threads: int) -> None:
        super().__init__(name, engine, threads, is_snapper=True)

    def guess(self, crop: np.ndarray, region: Box, hint: Box) -> list[Guess]:
        """From `crop`, which shows `region`, and from its mirror image. `hint` lies at their centre."""
        scale, (centre_x, centre_y), guesses = region.width / len(crop), region.centre, []
        hints = self._template(draw_hint(self.geometry, hint.width / scale, hint.height / scale)[None])
        for way in (1, -1):
            scores, boxes, *_ = self._search(np.ascontiguousarray(crop[None, :, ::way]), *hints)
            x, y, width, height = (boxes[:, scores.argmax()] * scale).tolist()
            guesses.append(Guess(float(scores.max()), Box.around(centre_x + way * x, centre_y + y, width, height)))
        return guesses
