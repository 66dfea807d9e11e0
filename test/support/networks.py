"""Small seeded networks and inputs."""

from dataclasses import replace
from pathlib import Path

import torch

from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.siamese import Network

CHECKPOINTS = Path(__file__).resolve().parents[2] / "checkpoints"
BACKBONES = ["mobilenet", "alexnet", "alexnet-official"]


def random_network(backbone, weighted=False):
    """AlexNet is narrowed, and every norm has statistics of its own, so that a mix-up of channels shows."""
    torch.manual_seed(0)
    full = Architecture.full(backbone)
    widths = {name: width if backbone == "mobilenet" else width // 16 for name, width in full.widths.items()}
    network = Network(replace(full, widths=widths, weighted=weighted))
    norms = [module for module in network.modules() if isinstance(module, torch.nn.BatchNorm2d)]
    with torch.no_grad():
        for norm in norms:
            norm.momentum = 1.0
            norm.weight.uniform_(0.5, 1.5)
            norm.bias.normal_(0, 0.3)
        network.train()(*random_inputs(network))
    return network.eval()


def random_inputs(network, count=2):
    geometry = network.architecture.geometry
    return [torch.randn(count, 3, side, side) for side in (geometry.template_size, geometry.search_size)]
