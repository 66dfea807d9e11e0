"""The settings of training, pruning and export."""

from dataclasses import dataclass

from pw_siamfc_ros.schema import Checked, setting


@dataclass(frozen=True)
class TrainingSettings(Checked):
    steps: int = setting(2000, "Optimiser steps. The learning rate falls to zero over them.", within=(1, 10**8))
    batch: int = setting(32, "Pairs in a step, for each process.", within=(2, 4096))
    rate: float = setting(
        0.005, "A step's size, as a share of each layer's own. Use less to polish a trained network.", within=(1e-6, 1)
    )
    quality: str = setting(
        "centreness",
        "What the quality output learns: SiamFC++'s centre-ness, or the box's overlap with the truth.",
        choices=("centreness", "overlap"),
    )
    frozen_layers: int = setting(0, "First layers to leave as they are. They cost the most to train.", within=(0, 64))
    seed: int = setting(0, "Fixes the new weights and every pair.", within=(0, 2**31))
    device: str = setting("auto", "auto takes a GPU where there is one.", choices=("auto", "cpu", "cuda"))
    workers: int = setting(0, "Processes that cut pairs. A GPU needs 8 or more.", within=(0, 256))
    cache_mb: int = setting(1024, "Memory for decoded pictures, in each process that cuts pairs.", within=(1, 10**6))
    report_steps: int = setting(250, "Steps from one validation and checkpoint to the next.", within=(1, 10**8))


@dataclass(frozen=True)
class PruningSettings(Checked):
    ratio: float = setting(0.4, "The share of every layer's filters to drop. More is faster.", within=(0, 0.95))
    weighting: bool = setting(True, "Add dynamic channel weighting.")
    images: int = setting(64, "Pairs that the ranks are averaged over.", within=(1, 10**5))
    seed: int = setting(0, "Fixes the weighting's first weights.", within=(0, 2**31))


@dataclass(frozen=True)
class ExportSettings(Checked):
    precision: str = setting("int8", "int8 is faster and smaller; float is exact.", choices=("int8", "float"))
    images: int = setting(128, "Pairs that scores and int8 are calibrated on. Each holds 0.3 MB.", within=(1, 10**5))
