"""A folder's entries, in the order that people number them."""

from __future__ import annotations

import re
from pathlib import Path


def list_names(folder: Path, suffixes: tuple[str, ...] = ("",)) -> list[str]:
    """The names in `folder` with one of `suffixes` in any letter case, hidden ones aside, with 2 before 10."""
    names = (entry.name for entry in folder.iterdir())
    return sorted((name for name in names if name[0] != "." and name.lower().endswith(suffixes)), key=_natural_order)


def list_folders(parent: Path) -> list[Path]:
    return [parent / name for name in list_names(parent) if (parent / name).is_dir()]


def _natural_order(name: str) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name
