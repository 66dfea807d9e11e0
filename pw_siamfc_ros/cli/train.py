"""`pw-siamfc train`."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from pw_siamfc_ros.cli.file_kinds import Kind
from pw_siamfc_ros.cli.options import add_data, add_output_file, add_search_size, add_settings, read_settings
from pw_siamfc_ros.cli.outputs import Files, Output
from pw_siamfc_ros.network.designs import DESIGNS, IMAGENET_NAME
from pw_siamfc_ros.training.settings import TrainingSettings

if TYPE_CHECKING:
    from pw_siamfc_ros.network.checkpoint import Checkpoint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("start", help=f"A checkpoint to fine-tune, or a new network: {', '.join(DESIGNS)}.")
    add_data(parser)
    parser.add_argument("--validation", type=Path, nargs="+", default=[], metavar="PATH", help="Data to validate on.")
    add_output_file(parser, "The checkpoint to write; the same command resumes it.")
    parser.add_argument(
        "--imagenet",
        default=IMAGENET_NAME,
        metavar="NAME",
        help="A new mobilenet's or snapper's backbone: a name on Hugging Face, a file, or none. (default: %(default)s)",
    )
    add_search_size(parser)
    add_settings(parser, TrainingSettings)


def files(arguments: argparse.Namespace) -> Files:
    start = arguments.imagenet if arguments.start in DESIGNS else arguments.start
    reads = [Path(start), *arguments.data, *arguments.validation]
    return Files(reads, [Output(arguments.output, Kind.CHECKPOINT, resumes=True)])


def run(arguments: argparse.Namespace) -> None:
    from pw_siamfc_ros.training.processes import join_processes
    from pw_siamfc_ros.training.run import train
    from pw_siamfc_ros.training.sources import open_catalogue

    settings = read_settings(arguments, TrainingSettings)
    with open_catalogue(arguments.data, arguments.validation) as catalogue, join_processes(settings.device) as process:
        start = _start(arguments)
        start.network.set_search_size(arguments.search_size)
        train(start, catalogue, settings, process, arguments.output, force=arguments.force)


def _start(arguments: argparse.Namespace) -> Checkpoint:
    import torch

    from pw_siamfc_ros.network.architecture import Architecture
    from pw_siamfc_ros.network.checkpoint import Checkpoint, load_checkpoint
    from pw_siamfc_ros.network.imagenet import load_imagenet
    from pw_siamfc_ros.network.siamese import Network

    if arguments.start not in DESIGNS:
        return load_checkpoint(arguments.start)
    torch.manual_seed(arguments.seed)
    network, record = Network(Architecture.full(arguments.start)), {"step": "new"}
    if arguments.start in ("mobilenet", "snapper") and arguments.imagenet != "none":
        load_imagenet(network, arguments.imagenet)
        record["imagenet"] = Path(arguments.imagenet).name
    return Checkpoint(network, [record])
