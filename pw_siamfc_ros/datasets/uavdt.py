"""UAVDT's single-object part: `UAV-benchmark-S/<name>/`, with `anno/<name>_gt.txt` from the toolkit's archive."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.names import box_file
from pw_siamfc_ros.sources.listing import list_folders, list_names
from pw_siamfc_ros.sources.video import open_video

TOOLKIT = "UAV-benchmark-SOT_v1.0"


def read(frames: Path) -> Iterable[Found] | None:
    if frames.name == TOOLKIT:
        return []
    # The two archives get unpacked side by side, or one inside the other.
    places = (frames.parent / TOOLKIT / "anno", frames / TOOLKIT / "anno", frames / "anno", frames.parent / "anno")
    annotations = next((place for place in places if place.is_dir() and list_names(place, ("_gt.txt",))), None)
    folders = [folder for folder in list_folders(frames) if folder.name[0] == "S" and folder.name[1:].isdigit()]
    if not (annotations and folders):
        return None
    return (
        Found(folder.name, partial(open_video, folder), box_file(annotations, f"{folder.name}_gt"))
        for folder in folders
    )
