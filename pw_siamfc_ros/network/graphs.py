"""The two halves of a network as the tracker calls them: bytes in, decoded boxes out."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from pw_siamfc_ros.network.siamese import Network, decode_score, decode_sides, normalise

# From left, top, right and bottom to the centre's offset, width and height.
_SIDES_TO_BOX = torch.tensor([[-0.5, 0, 0.5, 0], [0, -0.5, 0, 0.5], [1, 0, 1, 0], [0, 1, 0, 1]])
_CONSTANT_FEATURE = 0.3  # lets the online filter learn an offset


class TemplateGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, crop: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network.template(normalise(crop)))


class SearchGraph(nn.Module):
    """Its outputs are those of `inference.model.Response`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network, self.score_gain, self.feature_gains = network, 1.0, [1.0, 1.0]
        centres = torch.from_numpy(network.architecture.geometry.cell_centres())
        self.cells = torch.cat([centres, torch.zeros_like(centres)])

    def forward(self, crop: Tensor, *kernels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        maps = self.network.search_maps(normalise(crop), *kernels)
        logits, log_sides = self.network.outputs(maps)
        ones = torch.full((1, logits[0, 0].numel()), _CONSTANT_FEATURE)
        features = torch.cat([*map(torch.mul, self._features(maps), self.feature_gains), ones])
        boxes = _SIDES_TO_BOX @ decode_sides(log_sides).reshape(4, -1) + self.cells
        return decode_score(logits).reshape(-1) * self.score_gain, boxes, features

    def measure(self, crop: Tensor, *kernels: Tensor) -> tuple[float, list[float]]:
        """The best score, and the mean energy of each kind of feature, before their gains."""
        maps = self.network.search_maps(normalise(crop), *kernels)
        energies = [part.square().sum(0).mean().item() for part in self._features(maps)]
        return decode_score(self.network.outputs(maps)[0]).max().item(), energies

    def _features(self, maps: dict[str, Tensor]) -> list[Tensor]:
        """What each cell shows, and how that matches the template. Each is (channels, cells)."""
        cells, design = self.network.architecture.geometry.cells, self.network.architecture.design
        shown = maps[design.backbone[-1].name][0]
        margin = (shown.shape[-1] - cells) // 2
        return [shown[:, margin : margin + cells, margin : margin + cells].flatten(1), maps["cls"][0].flatten(1)]
