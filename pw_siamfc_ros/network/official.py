"""The official SiamFC++ AlexNet checkpoint, from MegviiDetection/video_analyst, as one of our networks."""

from __future__ import annotations

import pickle
from pathlib import Path

import torch
from torch import Tensor

from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.checkpoint import Checkpoint
from pw_siamfc_ros.network.siamese import PIXEL_MEAN, PIXEL_SCALE, Network

_BLOCKS = {
    **{f"conv{index}": f"basemodel.conv{index}" for index in range(1, 6)},
    "cls_z": "c_z_k",
    "reg_z": "r_z_k",
    "cls_x": "c_x",
    "reg_x": "r_x",
    **{f"cls{suffix}": f"head.cls_p5_conv{index}" for index, suffix in enumerate(("1", "2", ""), 1)},
    **{f"reg{suffix}": f"head.bbox_p5_conv{index}" for index, suffix in enumerate(("1", "2", ""), 1)},
}
_NORM_EPSILON = 1e-5


def import_official(path: Path) -> Checkpoint:
    try:
        # With weights_only, torch builds tensors and plain containers, and runs nothing that the file names.
        stored = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, IndexError, ValueError) as error:
        raise ValueError(f"{path} is not a torch file of plain tensors, so it was not loaded") from error
    network = Network(Architecture.full("alexnet-official"))
    try:
        network.load_state_dict(_convert(stored.get("model_state_dict", stored), network))
    except (AttributeError, KeyError, RuntimeError) as error:
        raise ValueError(f"{path} is not the SiamFC++ AlexNet checkpoint: missing or misshapen {error}") from error
    return Checkpoint(network.eval(), [{"step": "import-official", "file": path.name}])


def _convert(official: dict[str, Tensor], network: Network) -> dict[str, Tensor]:
    state = network.state_dict()
    for layer in network.architecture.design.layers:
        theirs, ours = _BLOCKS[layer.name], f"blocks.{layer.name}"
        weight, bias = official[f"{theirs}.conv.weight"], official[f"{theirs}.conv.bias"]
        if layer.source == "image":  # theirs reads raw pixels
            weight, bias = weight * PIXEL_SCALE, bias + weight.sum((1, 2, 3)) * PIXEL_MEAN
        state[f"{ours}.conv.weight"] = weight
        if layer.norm:
            state |= {f"{ours}.norm.{key}": official[f"{theirs}.bn.{key}"] for key in ("weight", "bias", "running_var")}
            state[f"{ours}.norm.running_mean"] = official[f"{theirs}.bn.running_mean"] - bias
        else:
            state[f"{ours}.conv.bias"] = bias
    scores = [_folded(official, f"head.{name}_score_p5") for name in ("cls", "ctr")]
    state["score.weight"], state["score.bias"] = (torch.cat(parts) for parts in zip(*scores, strict=True))
    weight, bias = _folded(official, "head.bbox_offsets_p5")
    state["sides.weight"] = weight * official["head.si"]
    state["sides.bias"] = bias * official["head.si"] + official["head.bi"]
    return state


def _folded(official: dict[str, Tensor], block: str) -> tuple[Tensor, Tensor]:
    """A block's convolution with its norm folded in."""
    weight, bias = (official[f"{block}.conv.{key}"] for key in ("weight", "bias"))
    mean, variance, gain, shift = (
        official[f"{block}.bn.{key}"] for key in ("running_mean", "running_var", "weight", "bias")
    )
    return torch.nn.utils.fuse_conv_bn_weights(weight, bias, mean, variance, _NORM_EPSILON, gain, shift)
