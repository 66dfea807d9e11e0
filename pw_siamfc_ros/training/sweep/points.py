"""Makes and measures one model for each ratio, with and without weighting, all on the same budget."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import NamedTuple

from pw_siamfc_ros.evaluation.accuracy.evaluate import score_models
from pw_siamfc_ros.evaluation.speed.timing import time_models
from pw_siamfc_ros.files import write_atomically
from pw_siamfc_ros.inference.model_file import SUFFIX
from pw_siamfc_ros.network.checkpoint import Checkpoint
from pw_siamfc_ros.training.catalogue import Catalogue
from pw_siamfc_ros.training.processes import Process
from pw_siamfc_ros.training.run import train
from pw_siamfc_ros.training.settings import ExportSettings, PruningSettings, TrainingSettings
from pw_siamfc_ros.training.steps import export_model, measure_ranks, prune_checkpoint


class Planned(NamedTuple):
    ratio: float
    weighting: bool
    checkpoint: Path
    model: Path


class Point(NamedTuple):
    ratio: float
    weighting: bool
    parameters: int
    precision: float
    auc: float
    update_ms: float


def plan_models(full: Checkpoint, ratios: Iterable[float], folder: Path) -> list[Planned]:
    plan = []
    for ratio, weighting in product(sorted({PruningSettings(ratio=ratio).ratio for ratio in ratios}), (True, False)):
        name = f"{full.network.architecture.backbone}-{ratio:g}{'w' if weighting else ''}"
        plan.append(Planned(ratio, weighting, folder / f"{name}.safetensors", folder / f"{name}{SUFFIX}"))
    return plan


def make_models(
    full: Checkpoint,
    plan: list[Planned],
    catalogue: Catalogue,
    settings: TrainingSettings,
    process: Process,
    images: int,
    *,
    force: bool,
) -> dict[Planned, int]:
    """Each one's count of parameters. `images` is the number of pairs that ranks and calibration are taken from."""
    ranks, made = measure_ranks(full.network, catalogue, images), {}
    for planned in plan:
        ratio, weighting, checkpoint, model = planned
        print(model.stem, file=sys.stderr)
        pruned = prune_checkpoint(full, ranks, ratio, weighting=weighting, seed=settings.seed)
        tuned = train(pruned, catalogue, settings, process, checkpoint, force=force)
        made[planned] = tuned.network.parameter_count
        write_atomically(model, export_model(tuned, catalogue, ExportSettings(images=images)).to_bytes())
    return made


def measure_models(made: dict[Planned, int], sequences: Path, folder: Path) -> list[Point]:
    paths = [each.model for each in made]
    accuracies, times_ms = score_models(paths, sequences, folder / "evaluation"), time_models(paths)
    return [
        Point(each.ratio, each.weighting, made[each], accuracy.precision, accuracy.auc, update_ms)
        for each, accuracy, update_ms in zip(made, accuracies, times_ms, strict=True)
    ]
