"""`pw-siamfc import-official`."""

from __future__ import annotations

import argparse
from pathlib import Path

from pw_siamfc_ros.cli.method_options import add_output_file, refuse_to_overwrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="The AlexNet checkpoint from MegviiDetection/video_analyst.")
    add_output_file(parser, "The checkpoint to write.")


def run(arguments: argparse.Namespace) -> None:
    from pw_siamfc_ros.network.checkpoint import save_checkpoint
    from pw_siamfc_ros.network.official import import_official

    checkpoint = import_official(arguments.file)
    refuse_to_overwrite(arguments.file, arguments.output)
    save_checkpoint(checkpoint, arguments.output)
    print(f"{arguments.output}: {checkpoint.network.parameter_count:,} parameters")
