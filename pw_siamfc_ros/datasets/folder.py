"""One sequence in one folder: ground truth beside a video, images, or `img/`. DTB70 and OTB are laid out so."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.names import find_box_file, find_named
from pw_siamfc_ros.datasets.splits import listed_split
from pw_siamfc_ros.sources.frames import Video
from pw_siamfc_ros.sources.images import IMAGE_SUFFIXES
from pw_siamfc_ros.sources.listing import list_folders, list_names
from pw_siamfc_ros.sources.video import VIDEO_SUFFIXES, open_video


def read(folder: Path) -> list[Found] | None:
    truth = find_box_file(folder, "groundtruth", "groundtruth_rect", f"{folder.name}_gt", "ground_truth")
    return [Found(folder.name, partial(open_frames, folder), truth, split=listed_split(folder))] if truth else None


def open_frames(folder: Path) -> Video:
    if (images := find_named(folder, "img")) and images.is_dir():
        return open_video(images)
    videos = list_names(folder, VIDEO_SUFFIXES)
    if len(videos) > 1:
        raise ValueError(f"{folder} must hold one video, and holds {', '.join(videos)}")
    return open_video(folder / videos[0] if videos else folder)


def holds_frames(folder: Path) -> bool:
    """Images beside other folders are more likely a report's plots than frames."""
    if find_named(folder, "img") or list_names(folder, VIDEO_SUFFIXES):
        return True
    return bool(list_names(folder, IMAGE_SUFFIXES)) and not list_folders(folder)
