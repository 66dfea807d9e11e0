"""SiamFC++: one backbone for template and search, their correlation, and a head for score and box."""

from __future__ import annotations

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.block import Block
from pw_siamfc_ros.network.designs import Layer

PIXEL_MEAN, PIXEL_SCALE = 114, 64


def normalise(crops: Tensor) -> Tensor:
    """(n, height, width, BGR) bytes as the network's (n, BGR, height, width) input."""
    return (crops.permute(0, 3, 1, 2).float() - PIXEL_MEAN) / PIXEL_SCALE


def decode_sides(log_sides: Tensor) -> Tensor:
    """Crop pixels from each cell's centre to the box's left, top, right and bottom."""
    return log_sides.exp() * 8


def decode_score(logits: Tensor) -> Tensor:
    """Class times quality."""
    chances = logits.sigmoid()
    return chances[:, :1] * chances[:, 1:]


def _depthwise_correlation(maps: Tensor, kernels: Tensor) -> Tensor:
    count, channels = (int(side) for side in maps.shape[:2])
    stacked = maps.reshape(1, count * channels, *maps.shape[2:])
    matches = functional.conv2d(
        stacked, kernels.reshape(count * channels, 1, *kernels.shape[2:]), groups=count * channels
    )
    return matches.reshape(count, channels, *matches.shape[2:])


def _pixelwise_correlation(maps: Tensor, kernels: Tensor) -> Tensor:
    count, channels, height, width = (int(side) for side in maps.shape)
    matches = maps.permute(0, 2, 3, 1).reshape(count, -1, channels) @ kernels.reshape(count, channels, -1)
    return matches.reshape(count, height, width, -1).permute(0, 3, 1, 2)


class Network(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        design, geometry = architecture.design, architecture.geometry
        widths = architecture.widths | {"image": 3, "correlation": (geometry.template_size // geometry.stride) ** 2}
        self.blocks = nn.ModuleDict()
        for layer in design.layers:
            self.blocks[layer.name] = Block(
                layer, widths[layer.source], widths[layer.name], padded=design.pixelwise, weighted=architecture.weighted
            )
        self.score = nn.Conv2d(widths["cls"], 2, 1)  # class and quality logits
        self.sides = nn.Conv2d(widths["reg"], 4, 1)
        # Start out expecting mostly background, and boxes of the template's usual size.
        self.score.bias = nn.Parameter(torch.tensor([-2.0, 0.0]))
        self.sides.bias = nn.Parameter(torch.full((4,), 1.3))
        self.sides.weight.data.mul_(0.1)

    @property
    def parameter_count(self) -> int:
        return sum(tensor.numel() for tensor in self.parameters())

    def set_search_size(self, search_size: int | None) -> None:
        """None keeps the present one."""
        if search_size is not None:
            self.architecture = self.architecture.searching(search_size)

    def block(self, name: str) -> Block:
        return cast(Block, self.blocks[name])

    def template(self, crops: Tensor) -> list[Tensor]:
        """The kernels that `search` correlates with."""
        design = self.architecture.design
        maps = self._run({"image": crops}, (() if design.hinted else design.backbone) + design.template_neck)
        return [maps[layer.name] for layer in design.template_neck]

    def search(self, crops: Tensor, *kernels: Tensor) -> tuple[Tensor, Tensor]:
        """Score logits (n, 2, cells, cells) and log sides (n, 4, cells, cells)."""
        return self.outputs(self.search_maps(crops, *kernels))

    def search_maps(self, crops: Tensor, *kernels: Tensor) -> dict[str, Tensor]:
        """Every layer's output."""
        design = self.architecture.design
        if design.hinted:
            hints = {layer.name: hint for layer, hint in zip(design.template_neck, kernels, strict=True)}
            return self._run({"image": crops} | hints, design.backbone + design.head)
        maps = self._run({"image": crops}, design.backbone + design.search_neck)
        for layer, kernel in zip(design.search_neck, kernels, strict=True):
            if design.pixelwise:
                maps["correlation"] = _pixelwise_correlation(maps[layer.name], kernel)
            else:
                maps[layer.name] = _depthwise_correlation(maps[layer.name], kernel)
        return self._run(maps, design.head)

    def outputs(self, maps: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        return self.score(maps["cls"]), self.sides(maps["reg"])

    def forward(self, templates: Tensor, searches: Tensor) -> tuple[Tensor, Tensor]:
        return self.search(searches, *self.template(templates))

    def _run(self, maps: dict[str, Tensor], layers: tuple[Layer, ...]) -> dict[str, Tensor]:
        for layer in layers:
            residual = maps[layer.residual] if layer.residual else None
            maps[layer.name] = self.blocks[layer.name](maps[layer.source], residual)
        return maps
