"""`pw-siamfc sweep`."""

from __future__ import annotations

import argparse
from pathlib import Path

from pw_siamfc_ros.cli.method_options import add_data, add_search_size
from pw_siamfc_ros.cli.options import add_settings, read_settings
from pw_siamfc_ros.training.settings import ExportSettings, PruningSettings, TrainingSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoint", type=Path, help="A trained, unpruned network.")
    add_data(parser)
    parser.add_argument("--sequences", type=Path, required=True, metavar="FOLDER", help="To score the models on.")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FOLDER", help="The same command resumes from it."
    )
    ratios = [tenths / 10 for tenths in range(1, 9)]
    parser.add_argument("--ratios", type=float, nargs="+", default=ratios, metavar="N", help="(default: 0.1 to 0.8)")
    add_search_size(parser)
    add_settings(parser, ExportSettings, without=("precision",), title="ranks and calibration")
    add_settings(parser, TrainingSettings, title="fine-tuning of each model")


def run(arguments: argparse.Namespace) -> None:
    from pw_siamfc_ros.datasets.layouts import find_sequences
    from pw_siamfc_ros.network.checkpoint import load_checkpoint
    from pw_siamfc_ros.sweep.points import make_models, measure_models
    from pw_siamfc_ros.sweep.report import table, write_report
    from pw_siamfc_ros.training.processes import join_processes
    from pw_siamfc_ros.training.sources import open_catalogue

    settings = read_settings(arguments, TrainingSettings)
    images = read_settings(arguments, ExportSettings).images
    ratios = sorted({PruningSettings(ratio=ratio).ratio for ratio in arguments.ratios})
    next(find_sequences(arguments.sequences))  # a wrong folder should show before the training, not after
    full = load_checkpoint(arguments.checkpoint)
    full.network.set_search_size(arguments.search_size)
    with open_catalogue(arguments.data) as catalogue, join_processes(settings.device) as process:
        if process.world_size > 1:
            raise ValueError("sweep runs in one process: start it without torchrun")
        made = make_models(full, ratios, catalogue, settings, process, arguments.output, images)
    points = measure_models(made, arguments.sequences, arguments.output)
    write_report(points, arguments.output)
    print(table(points))
