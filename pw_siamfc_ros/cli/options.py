"""Options that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

SettingsType = TypeVar("SettingsType")


def add_settings(
    parser: argparse.ArgumentParser, settings_type: Any, *, title: str = "settings", without: Collection[str] = ()
) -> None:
    """One option for each `schema.setting` of a dataclass, but those named in `without`."""
    group = parser.add_argument_group(title)
    for entry in fields(settings_type):
        if entry.name in without:
            continue
        kind, within, choices = type(entry.default), entry.metadata["within"], entry.metadata["choices"]
        how: dict[str, Any] = {"type": kind, "choices": choices or None, "metavar": "N" if within else None}
        allowed = f"{within[0]} to {within[1]}; " if within else ""
        text = f"{entry.metadata['description']} ({allowed}default: {entry.default!r})"
        group.add_argument(
            f"--{entry.name.replace('_', '-')}",
            default=entry.default,
            help=text.replace("%", "%%"),
            **({"action": argparse.BooleanOptionalAction} if kind is bool else how),
        )


def read_settings(arguments: argparse.Namespace, settings_type: type[SettingsType]) -> SettingsType:
    """The dataclass, with its own default for a setting that is not an option."""
    names = {entry.name for entry in fields(settings_type)}  # type: ignore[arg-type]
    return settings_type(**{name: value for name, value in vars(arguments).items() if name in names})


def parse_box(text: str) -> tuple[float, ...]:
    return _parse_numbers(text, 4, "a box is four numbers, x,y,width,height")


def parse_point(text: str) -> tuple[float, ...]:
    return _parse_numbers(text, 2, "a point is two numbers, x,y")


def _parse_numbers(text: str, count: int, form: str) -> tuple[float, ...]:
    with suppress(ValueError):
        if len(numbers := tuple(map(float, text.split(",")))) == count:
            return numbers
    raise argparse.ArgumentTypeError(f"{form}, not {text!r}")


def model_paths(models: Iterable[str]) -> list[Path]:
    from pw_siamfc_ros.inference.model_file import find_model

    return [find_model(model) for model in models]


def add_contenders(parser: argparse.ArgumentParser, default_models: str) -> None:
    """Which of our models, and which peers, to compare."""
    parser.add_argument(
        "--models",
        "--model",
        nargs="*",
        action="extend",
        metavar="MODEL",
        help=f"Our models, by name or path. Give none to leave ours out. (default: {default_models})",
    )
    parser.add_argument(
        "--peers",
        nargs="+",
        action="extend",
        default=[],
        metavar="PEER",
        help="Other trackers: kcf, csrt, opencv-nano, opencv-vit, and nanotrack-v2 and nanotrack-v3 on ONNX Runtime, "
        "or with -openvino after their name.",
    )
    parser.add_argument("--peer-models", type=Path, metavar="FOLDER", help="Holds the peers' ONNX files.")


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
