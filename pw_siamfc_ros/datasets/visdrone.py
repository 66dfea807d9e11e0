"""VisDrone-SOT: `sequences/<name>/` beside `annotations/<name>.txt`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.names import box_file
from pw_siamfc_ros.sources.listing import list_folders
from pw_siamfc_ros.sources.video import open_video


def read(root: Path) -> Iterator[Found] | None:
    if not ((root / "sequences").is_dir() and (root / "annotations").is_dir()):
        return None
    return (
        Found(folder.name, partial(open_video, folder), box_file(root / "annotations", folder.name))
        for folder in list_folders(root / "sequences")
    )
