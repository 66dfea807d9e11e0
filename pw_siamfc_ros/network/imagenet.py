"""Starts the MobileNet backbone from ImageNet weights."""

from __future__ import annotations

from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file

from pw_siamfc_ros.network.siamese import PIXEL_SCALE, Network

_IMAGENET_SCALE = 0.226 * 255  # the standard deviation that timm's weights expect
_EARLY_BLOCKS = {"down1": "0.0", "point1": "0.1", "down2": "1.0", "point2": "1.1"}
_BOTTLENECK_PARTS = {"start": "dw_start", "expand": "pw_exp", "mid": "dw_mid", "project": "pw_proj"}


def load_imagenet(network: Network, source: str) -> None:
    """`source` is a timm MobileNetV4-Conv-Small: its name on Hugging Face, or a safetensors file."""
    path = source if Path(source).is_file() else _download(source)
    try:
        weights = load_file(path)
        for layer in network.architecture.design.backbone:
            block, (conv, norm) = network.block(layer.name), _timm_names(layer.name)
            filters = weights[f"{conv}.weight"]
            if layer.source == "image":
                filters = filters.flip(1) * PIXEL_SCALE / _IMAGENET_SCALE  # from RGB to BGR
            block.conv.load_state_dict({"weight": filters})
            block.norm.load_state_dict({key: weights[f"{norm}.{key}"] for key in block.norm.state_dict()})
    except (KeyError, RuntimeError, SafetensorError) as error:
        raise ValueError(f"{source} is not a timm MobileNetV4-Conv-Small: {error}") from error


def _download(name: str) -> str:
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    return hf_hub_download(name, "model.safetensors")


def _timm_names(layer: str) -> tuple[str, str]:
    """The key prefixes of a layer's convolution and norm."""
    if layer == "stem":
        return "conv_stem", "bn1"
    if layer in _EARLY_BLOCKS:
        return f"blocks.{_EARLY_BLOCKS[layer]}.conv", f"blocks.{_EARLY_BLOCKS[layer]}.bn1"
    index, part = layer.removeprefix("b").split("_")
    prefix = f"blocks.2.{index}.{_BOTTLENECK_PARTS[part]}"
    return f"{prefix}.conv", f"{prefix}.bn"
