"""The baseline that export is measured against: the bare search network in PyTorch."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from pw_siamfc_ros.network.checkpoint import load_checkpoint
from pw_siamfc_ros.tracking import Box, Result


class EagerNetwork:
    """Timed as a tracker is, but it neither crops nor decodes, which favours it."""

    def __init__(self, checkpoint: Path) -> None:
        torch.set_num_threads(1)
        self._network = load_checkpoint(checkpoint).network
        geometry, random = self._network.architecture.geometry, torch.Generator().manual_seed(0)
        self._template, self._search = (
            torch.randn(1, 3, side, side, generator=random) for side in (geometry.template_size, geometry.search_size)
        )

    def init(self, image: np.ndarray, box: Box) -> None:
        with torch.inference_mode():
            self._kernels = self._network.template(self._template)
        self._result = Result.given(box)

    def update(self, image: np.ndarray, *, time_s: float) -> Result:
        with torch.inference_mode():
            self._network.search(self._search, *self._kernels)
        return self._result
