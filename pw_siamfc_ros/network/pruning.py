"""Cut the lowest-ranked share of every layer's filters."""

from __future__ import annotations

import math
from dataclasses import replace

import torch
from torch import Tensor

from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.siamese import Network


def kept_filters(architecture: Architecture, ranks: dict[str, Tensor], ratio: float) -> dict[str, Tensor]:
    """For each layer, the indices of the filters that stay. Tied layers keep the same ones."""
    design, kept = architecture.design, {}
    for name, width in architecture.widths.items():
        count = math.ceil(max(int(width * (1 - ratio) + 1e-9), 1) / design.lanes) * design.lanes
        kept[name] = ranks[design.groups[name]].topk(min(count, width)).indices.sort().values
    return kept


@torch.no_grad()
def prune(network: Network, ranks: dict[str, Tensor], ratio: float, *, weighting: bool) -> Network:
    """A narrower copy whose filters keep their weights. Channel weighting that `network` lacks starts afresh."""
    kept = kept_filters(network.architecture, ranks, ratio)
    widths = {name: len(indices) for name, indices in kept.items()}
    pruned = Network(replace(network.architecture, widths=widths, weighted=weighting))
    original, state = network.state_dict(), pruned.state_dict()

    def inherit(prefix: str, outputs: Tensor | None, inputs: Tensor | None) -> None:
        for key in state.keys() & original.keys():
            if key.startswith(prefix):
                tensor = original[key].cpu()
                tensor = tensor[outputs] if outputs is not None and tensor.ndim > 0 else tensor
                state[key] = tensor[:, inputs] if inputs is not None and tensor.ndim > 1 else tensor

    for layer in network.architecture.design.layers:
        own = kept[layer.name]
        inherit(f"blocks.{layer.name}.conv.", own, None if layer.depthwise else kept.get(layer.source))
        inherit(f"blocks.{layer.name}.norm.", own, None)
        inherit(f"blocks.{layer.name}.weighting.", own, own)
    inherit("score.", None, kept["cls"])
    inherit("sides.", None, kept["reg"])
    pruned.load_state_dict(state)
    return pruned.eval()
