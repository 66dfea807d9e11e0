"""One sequence in one folder: ground truth beside a video, images, or `img/`. DTB70 and OTB are laid out so."""

from __future__ import annotations

from pathlib import Path

from pw_siamfc_ros.datasets.labelling import load_sequence
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.media.video import VIDEO_SUFFIXES, list_names, open_video


def read(folder: Path) -> list[Sequence] | None:
    names = ("groundtruth.txt", "groundtruth_rect.txt", f"{folder.name}_gt.txt")
    truth = next((folder / name for name in names if (folder / name).is_file()), None)
    return [load_sequence(folder.name, open_video(_find_frames(folder)), truth)] if truth else None


def _find_frames(folder: Path) -> Path:
    if (folder / "img").is_dir():
        return folder / "img"
    videos = list_names(folder, VIDEO_SUFFIXES)
    if len(videos) > 1:
        raise ValueError(f"{folder} must hold one video, and holds {', '.join(videos)}")
    return folder / videos[0] if videos else folder
