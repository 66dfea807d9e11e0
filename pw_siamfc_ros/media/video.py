"""Video files and image folders, read as BGR frames, and video files written."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

DEFAULT_FPS = 30.0
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")
VIDEO_SUFFIXES = (".mp4", ".avi", ".mov", ".mkv", ".m4v", ".webm")
CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}  # those in every build of OpenCV


class Video(Protocol):
    @property
    def fps(self) -> float: ...

    @property
    def frame_count(self) -> int:
        """A video file's header may be wrong about this, and 0 means that it does not say."""

    @property
    def size(self) -> tuple[int, int]:
        """The first frame's width and height."""

    def frames(self, start: int = 0) -> Iterator[np.ndarray]:
        """BGR arrays, from frame `start` to the end."""

    def __iter__(self) -> Iterator[np.ndarray]: ...


@dataclass(frozen=True)
class VideoFile:
    path: Path
    fps: float
    frame_count: int

    @property
    def size(self) -> tuple[int, int]:
        height, width = next(self.frames()).shape[:2]
        return width, height

    def frames(self, start: int = 0) -> Iterator[np.ndarray]:
        capture = _open_capture(self.path)
        try:
            if start:
                capture.set(cv2.CAP_PROP_POS_FRAMES, start)
            while (read := capture.read())[0]:
                yield read[1]
        finally:
            capture.release()

    def __iter__(self) -> Iterator[np.ndarray]:
        return self.frames()


@dataclass(frozen=True)
class ImageFolder:
    folder: Path
    names: tuple[str, ...]
    fps: float

    @property
    def frame_count(self) -> int:
        return len(self.names)

    @property
    def size(self) -> tuple[int, int]:
        height, width = next(self.frames()).shape[:2]
        return width, height

    def frames(self, start: int = 0) -> Iterator[np.ndarray]:
        return (read_image(self.folder / name) for name in self.names[start:])

    def __iter__(self) -> Iterator[np.ndarray]:
        return self.frames()


def open_video(path: str | Path, fps: float | None = None) -> Video:
    """A video file or a folder of images. `fps` overrides the file's own rate, and the 30 assumed for images."""
    path = Path(path)
    if fps is not None and not 0 < fps < math.inf:
        raise ValueError(f"fps must be above 0, not {fps}")
    if path.is_dir():
        return open_images(path, fps or DEFAULT_FPS)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist")
    capture = _open_capture(path)
    own_fps, frame_count = capture.get(cv2.CAP_PROP_FPS), int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    capture.release()
    return VideoFile(path, fps or (own_fps if 0 < own_fps < math.inf else DEFAULT_FPS), max(frame_count, 0))


def open_images(folder: Path, fps: float) -> ImageFolder:
    names = list_names(folder, IMAGE_SUFFIXES)
    if not names:
        raise ValueError(f"{folder} holds no images ({', '.join(IMAGE_SUFFIXES)})")
    return ImageFolder(folder, tuple(names), fps)


def list_names(folder: Path, suffixes: tuple[str, ...] = ("",)) -> list[str]:
    """The names in `folder` with one of `suffixes` in any letter case, hidden ones aside, with 2 before 10."""
    names = (entry.name for entry in folder.iterdir())
    return sorted((name for name in names if name[0] != "." and name.lower().endswith(suffixes)), key=_natural_order)


def list_folders(parent: Path) -> list[Path]:
    return [parent / name for name in list_names(parent) if (parent / name).is_dir()]


def read_image(path: Path, *, upright: bool = True) -> np.ndarray:
    """As 8-bit BGR. Without `upright`, the pixels stay as they are stored, whatever the EXIF orientation."""
    encoded, flags = np.fromfile(path, np.uint8), cv2.IMREAD_COLOR | (0 if upright else cv2.IMREAD_IGNORE_ORIENTATION)
    image = cv2.imdecode(encoded, flags) if encoded.size else None
    if image is None:
        raise ValueError(f"{path} cannot be read as an image")
    return image


def _natural_order(name: str) -> tuple[list[int | str], str]:
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def _open_capture(path: Path) -> cv2.VideoCapture:
    # FFmpeg takes a relative name with a colon, such as a time of day, for a URL.
    capture = cv2.VideoCapture(str(path.absolute()))
    # It also plays a text file, as ANSI art.
    if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
        raise ValueError(f"{path} cannot be read as a video")
    return capture


class VideoWriter:
    """Takes its size from the first frame, and scales later frames to it."""

    def __init__(self, path: str | Path, fps: float) -> None:
        self.path, self.fps = Path(path), fps
        if self.path.suffix.lower() not in CODECS:
            raise ValueError(f"a video's name must end in one of {', '.join(CODECS)}, not {self.path.suffix!r}")
        self._writer: cv2.VideoWriter | None = None

    def write(self, bgr: np.ndarray) -> None:
        size = bgr.shape[1], bgr.shape[0]
        if self._writer is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            codec = cv2.VideoWriter.fourcc(*CODECS[self.path.suffix.lower()])
            self._writer, self._size = cv2.VideoWriter(str(self.path.absolute()), codec, self.fps, size), size
        if not self._writer.isOpened():
            raise OSError(f"cannot write the video {self.path}")
        # OpenCV drops a frame of another size without a word.
        self._writer.write(bgr if size == self._size else cv2.resize(bgr, self._size))

    def __enter__(self) -> VideoWriter:
        return self

    def __exit__(self, *_: object) -> None:
        if self._writer is not None:
            self._writer.release()
