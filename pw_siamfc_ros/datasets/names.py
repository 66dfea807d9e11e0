"""Finds files whose names went through Windows or macOS, where letter case does not count."""

from __future__ import annotations

from pathlib import Path

from pw_siamfc_ros.sources.listing import list_names


def find_named(folder: Path, *names: str) -> Path | None:
    """The first of `names` that `folder` holds, in any letter case."""
    if (folder / names[0]).exists():
        return folder / names[0]
    wanted = tuple(name.lower() for name in names)
    held = {name.lower(): name for name in list_names(folder, wanted)} if folder.is_dir() else {}
    return next((folder / held[name] for name in wanted if name in held), None)


def find_box_file(folder: Path, *stems: str) -> Path | None:
    return find_named(folder, *(stem + suffix for suffix in (".txt", ".csv", ".tsv") for stem in stems))


def box_file(folder: Path, stem: str) -> Path:
    """Where there is none, the usual name, for the error that reading it gives."""
    return find_box_file(folder, stem) or folder / f"{stem}.txt"
