"""Options that the commands which make models share."""

from __future__ import annotations

import argparse
from pathlib import Path


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        nargs="+",
        required=True,
        metavar="PATH",
        help="Training data: GOT-10k, LaSOT, a folder of sequences, a COCO JSON file, or packs of tiles.",
    )


def add_output_file(parser: argparse.ArgumentParser, description: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help=description)
    add_force(parser)


def add_force(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="Replace a checkpoint or model that is in the way.")


def add_search_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--search-size",
        type=int,
        metavar="PX",
        help="The search crop's side; smaller is faster and follows less motion. (default: the checkpoint's)",
    )
