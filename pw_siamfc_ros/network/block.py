"""One layer of a design, as a module."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from pw_siamfc_ros.network.designs import Layer


class ChannelWeighting(nn.Linear):
    """Multiplies each channel by tanh(FC(global average pool))."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, channels)  # Kaiming-uniform weights
        # Each gate starts near tanh(1.5) = 0.9, so a pruned network starts near the function that it inherited.
        nn.init.constant_(self.bias, 1.5)

    def forward(self, maps: Tensor) -> Tensor:
        if maps.requires_grad:  # the pool's gradient leaves the channels-last layout, which costs a tenth of a step
            means = maps.sum((2, 3), keepdim=True) / maps[0, 0].numel()
        else:
            means = maps.mean((2, 3), keepdim=True)
        # As a convolution, since the engines fuse that with the tanh and need no reshaping around it.
        return maps * torch.tanh(functional.conv2d(means, self.weight[..., None, None], self.bias))


class Block(nn.Module):
    def __init__(self, layer: Layer, inputs: int, filters: int, *, padded: bool, weighted: bool) -> None:
        super().__init__()
        self.layer = layer
        padding, groups = layer.kernel // 2 if padded else 0, filters if layer.depthwise else 1
        self.conv = nn.Conv2d(inputs, filters, layer.kernel, layer.stride, padding, groups=groups, bias=not layer.norm)
        self.norm: nn.Module = nn.BatchNorm2d(filters) if layer.norm else nn.Identity()
        self.weighting = ChannelWeighting(filters) if weighted and layer.weighted else nn.Identity()

    def forward(self, maps: Tensor, residual: Tensor | None = None) -> Tensor:
        pools_first = self.layer.pools_first and isinstance(self.norm, nn.BatchNorm2d)
        if self.layer.depthwise and self.layer.kernel > 3 and torch.is_autocast_enabled("cpu"):
            with torch.autocast("cpu", enabled=False):  # the bfloat16 gradient of these is eight times slower
                maps = self.conv(maps.float()).to(maps.dtype)
        else:
            maps = self.conv(maps)
        if pools_first:
            maps = functional.max_pool2d(maps, 3, 2)
        maps = self.norm(maps)
        if residual is not None:
            maps = maps + residual
        if self.layer.relu:
            maps = functional.relu(maps, inplace=True)
        if self.layer.pool and not pools_first:
            maps = functional.max_pool2d(maps, 3, 2)
        return self.weighting(maps)

    def fold_norm(self) -> None:
        """Move the norm into the convolution, for inference."""
        if isinstance(self.norm, nn.BatchNorm2d):
            self.conv, self.norm = nn.utils.fuse_conv_bn_eval(self.conv, self.norm), nn.Identity()
