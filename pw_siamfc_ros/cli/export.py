"""pw-siamfc export"""

from __future__ import annotations

import argparse
from pathlib import Path

from pw_siamfc_ros.cli.method_options import add_data, add_search_size, refuse_to_overwrite
from pw_siamfc_ros.cli.options import add_settings, read_settings
from pw_siamfc_ros.files import write_atomically
from pw_siamfc_ros.training.settings import ExportSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkpoint", type=Path, help="a trained network")
    add_data(parser, required=False)
    parser.add_argument("--out", type=Path, required=True, help="the model to write, such as mine.pwsiam")
    add_search_size(parser)
    add_settings(parser, ExportSettings)


def run(arguments: argparse.Namespace) -> None:
    settings = read_settings(arguments, ExportSettings)
    if settings.precision == "int8" and not arguments.data:
        raise ValueError("int8 is calibrated on training data: give --data, or --precision float")

    from pw_siamfc_ros.network.checkpoint import load_checkpoint
    from pw_siamfc_ros.network.export import export
    from pw_siamfc_ros.training.sources import open_catalogue
    from pw_siamfc_ros.training.steps import export_int8

    checkpoint = load_checkpoint(arguments.checkpoint)
    refuse_to_overwrite(arguments.checkpoint, arguments.out)
    checkpoint.network.set_search_size(arguments.search_size)
    if settings.precision == "float":
        model = export(checkpoint)
    else:
        with open_catalogue(arguments.data) as catalogue:
            model = export_int8(checkpoint, catalogue, settings.images)
    write_atomically(arguments.out, model.to_bytes())
    print(f"{arguments.out}: {settings.precision}, {arguments.out.stat().st_size / 1e6:.2f} MB")
