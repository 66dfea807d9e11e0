"""SiamFC++'s three losses."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from pw_siamfc_ros.inference.geometry import Geometry
from pw_siamfc_ros.network.siamese import decode_sides

_FOCAL_ALPHA, _FOCAL_GAMMA, _BOX_WEIGHT = 0.25, 2, 3
_CELLS_OF_A_TARGET = 12


def true_sides(boxes: Tensor, geometry: Geometry) -> Tensor:
    """Left, top, right and bottom of each box from each cell, shaped (n, 4, cells * cells)."""
    centres = torch.from_numpy(geometry.cell_centres()).to(boxes.device)
    corners, sizes = boxes[:, :2, None], boxes[:, 2:, None]
    return torch.cat([centres - corners, corners + sizes - centres], 1)


def overlaps(log_sides: Tensor, truth: Tensor) -> Tensor:
    """IoU of each cell's box with the true one."""

    def area(sides: Tensor) -> Tensor:
        return (sides[:, :2] + sides[:, 2:]).clamp(min=0).prod(1)

    found = decode_sides(log_sides.flatten(2).float().clamp(max=5))
    shared = area(torch.minimum(found, truth))
    return (shared + 1) / (area(found) + area(truth) - shared + 1)


def losses(
    logits: Tensor, log_sides: Tensor, truth: Tensor, present: Tensor, quality: str, *, sizes_vary: bool = False
) -> Tensor:
    """Class, quality and box loss, each over the number of cells inside a target.

    If `sizes_vary`, every target counts the same, however few cells it covers.
    """
    class_logits, quality_logits = logits.flatten(2).float().unbind(1)
    inside = ((truth.amin(1) > 0) & present[:, None]).float()
    weights = inside * _CELLS_OF_A_TARGET / inside.sum(1, keepdim=True).clamp(min=1) if sizes_vary else inside
    truth = truth.clamp(min=0.01)
    overlap = overlaps(log_sides, truth)
    balance = torch.where(inside > 0, _FOCAL_ALPHA * weights, 1 - _FOCAL_ALPHA)
    focus = (class_logits.sigmoid() - inside).abs() ** _FOCAL_GAMMA
    nearer, farther = torch.minimum(truth[:, :2], truth[:, 2:]), torch.maximum(truth[:, :2], truth[:, 2:])
    wanted_quality = (nearer / farther).prod(1).sqrt() if quality == "centreness" else overlap.detach()
    terms = (
        cross_entropy(class_logits, inside, reduction="none") * focus * balance,
        cross_entropy(quality_logits, wanted_quality, reduction="none") * weights,
        -overlap.log() * weights * _BOX_WEIGHT,
    )
    return torch.stack([term.sum() for term in terms]) / weights.sum().clamp(min=1)
