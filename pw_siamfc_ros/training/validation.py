"""How well a network finds the target in pairs that it does not train on."""

from __future__ import annotations

from collections.abc import Iterable

import torch

from pw_siamfc_ros.network.siamese import Network, decode_score, normalise
from pw_siamfc_ros.training.losses import overlaps, true_sides
from pw_siamfc_ros.training.pairs import Batch


@torch.no_grad()
def validate(network: Network, batches: Iterable[Batch]) -> dict[str, float]:
    """The mean IoU of the best cell's box, and the share of pairs where it is above 0.5."""
    device, found = next(network.eval().parameters()).device, []
    for batch in batches:
        templates, searches, boxes, _ = (tensor.to(device) for tensor in batch)
        logits, log_sides = network(normalise(templates), normalise(searches))
        best = decode_score(logits.float()).flatten(1).argmax(1, keepdim=True)
        found.append(overlaps(log_sides, true_sides(boxes, network.architecture.geometry)).gather(1, best))
    overlap = torch.cat(found)
    return {"iou": round(overlap.mean().item(), 4), "hits": round((overlap > 0.5).float().mean().item(), 4)}
