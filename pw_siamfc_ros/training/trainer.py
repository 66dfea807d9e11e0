"""One optimiser step after another, on one process or many."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from pw_siamfc_ros.network.siamese import Network, normalise
from pw_siamfc_ros.training.losses import losses, true_sides
from pw_siamfc_ros.training.optimiser import Optimiser
from pw_siamfc_ros.training.pairs import Batch
from pw_siamfc_ros.training.processes import Process
from pw_siamfc_ros.training.settings import TrainingSettings

_WARM_UP_STEPS = 100
_DECAY_SHARE = 0.7
# Templates and each size of search have their own statistics. The last steps run on the one set that inference uses.
_SETTLING_SHARE, _SETTLING_RATE = 0.2, 0.5
_MAX_GRADIENT_NORM = 5.0


class Trainer:
    def __init__(self, network: Network, settings: TrainingSettings, process: Process) -> None:
        self.network = network.to(process.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.settings, self.process = settings, process
        layers = network.architecture.design.layers
        self._frozen = [network.block(layer.name).requires_grad_(False) for layer in layers[: settings.frozen_layers]]
        # A long run averages the statistics over enough batches to hold every size. A short one changes too fast.
        for module in network.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.momentum = min(max(100 / settings.steps, 0.01), 0.1)
        self.optimiser = Optimiser(network)
        self._shared: nn.Module = network
        if process.world_size > 1:
            self._shared = DistributedDataParallel(network, broadcast_buffers=False)

    def step(self, number: int, batch: Batch) -> Tensor:
        """Returns the class, quality and box losses."""
        remaining = 1 - number / self.settings.steps
        settling = remaining <= _SETTLING_SHARE
        self.network.train(not settling)
        for block in self._frozen:
            block.eval()
        templates, searches, boxes, present = (tensor.to(self.process.device, non_blocking=True) for tensor in batch)
        with self.process.mixed_precision():
            logits, log_sides = self._shared(normalise(templates), normalise(searches))
        architecture = self.network.architecture.searching(searches.shape[1])
        truth = true_sides(boxes, architecture.geometry)
        parts = losses(logits, log_sides, truth, present, self.settings.quality, sizes_vary=architecture.design.hinted)
        self.network.zero_grad()
        parts.sum().backward()
        if not nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT_NORM).isfinite():
            raise ValueError(f"training diverged at step {number + 1}: use a lower rate than {self.settings.rate}")
        warmth = (number + 1) / min(_WARM_UP_STEPS, self.settings.steps / 10)
        pace = min(warmth, 1, remaining / _DECAY_SHARE) * (_SETTLING_RATE if settling else 1)
        self.optimiser.step(self.settings.rate * pace)
        for layer in self.network.architecture.design.layers:
            if layer.pools_first:
                self.network.block(layer.name).get_parameter("norm.weight").data.clamp_(min=0.01)
        return parts.detach()
