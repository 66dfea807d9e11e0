"""The steps of the method that need a sample of the data: ranking and pruning, and export."""

from __future__ import annotations

from collections.abc import Iterator

import torch
from torch import Tensor

from pw_siamfc_ros.inference.model_file import ModelFile
from pw_siamfc_ros.network.checkpoint import Checkpoint
from pw_siamfc_ros.network.export import export
from pw_siamfc_ros.network.pruning import prune
from pw_siamfc_ros.network.ranks import filter_ranks
from pw_siamfc_ros.network.siamese import Network, normalise
from pw_siamfc_ros.training.catalogue import Catalogue
from pw_siamfc_ros.training.pairs import Pairs
from pw_siamfc_ros.training.settings import ExportSettings

_BATCH = 8


def sample_crops(network: Network, catalogue: Catalogue, count: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of template and search bytes, never from the validation part."""
    pairs = Pairs(catalogue, network.architecture, _BATCH, seed="")
    for number, first in enumerate(range(0, count, _BATCH)):
        batch = pairs.plain(number, validation=False)
        yield batch.templates[: count - first], batch.searches[: count - first]


def measure_ranks(network: Network, catalogue: Catalogue, count: int) -> dict[str, Tensor]:
    if network.architecture.design.hinted:
        raise ValueError("a snapper runs only at a pick, and is not pruned: export it as it is")
    crops = sample_crops(network, catalogue, count)
    return filter_ranks(network, ((normalise(templates), normalise(searches)) for templates, searches in crops))


def prune_checkpoint(
    full: Checkpoint, ranks: dict[str, Tensor], ratio: float, *, weighting: bool, seed: int
) -> Checkpoint:
    torch.manual_seed(seed)
    record = {"step": "prune", "ratio": ratio, "weighting": weighting, "seed": seed}
    return Checkpoint(prune(full.network, ranks, ratio, weighting=weighting), [*full.history, record])


def export_model(checkpoint: Checkpoint, catalogue: Catalogue, settings: ExportSettings) -> ModelFile:
    batches = sample_crops(checkpoint.network, catalogue, settings.images)
    crops = [pair for batch in batches for pair in zip(batch[0].split(1), batch[1].split(1), strict=True)]
    model = export(checkpoint, crops, settings.precision)
    model.history[-1].update(data=catalogue.names, images=settings.images)
    return model
