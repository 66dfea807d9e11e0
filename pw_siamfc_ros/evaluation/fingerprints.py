"""Digests of all that a result depends on, so that it is reused only while none of that has changed."""

from __future__ import annotations

import ast
import hashlib
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

import cv2
import numpy as np

from pw_siamfc_ros.sources.frames import Video
from pw_siamfc_ros.sources.images import ImageFolder
from pw_siamfc_ros.sources.video import VideoFile


def fingerprint(*parts: object) -> str:
    """Of bytes, and of the `repr` of anything else. It includes the versions of NumPy and OpenCV."""
    digest = hashlib.sha256()
    for part in (np.__version__, cv2.__version__, *parts):
        digest.update(hashlib.sha256(part if isinstance(part, bytes) else repr(part).encode()).digest())
    return digest.hexdigest()[:32]


def describe_code(*paths: str | Path) -> list[str]:
    """Python files, and folders of them, without their comments and formatting."""
    files = (file for path in map(Path, paths) for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path]))
    return [ast.dump(ast.parse(file.read_bytes())) for file in files]


def describe_runtimes() -> list[str]:
    return _describe_libraries("onnxruntime", "openvino")


def describe_video(video: Video) -> object:
    """Files are known by name, size and time of change, since reading a data set twice would take minutes."""
    if isinstance(video, VideoFile):
        return video.evenly_timed, _describe_libraries("av"), _describe_file(video.path)
    if isinstance(video, ImageFolder):
        return [_describe_file(video.folder / name) for name in video.names]
    return [fingerprint(frame.tobytes()) for frame in video]


def _describe_file(path: Path) -> object:
    try:
        return path.name, (status := path.stat()).st_size, status.st_mtime_ns
    except OSError:  # a link to nowhere is one more damaged frame
        return path.name


@cache
def _describe_libraries(*names: str) -> list[str]:
    return [f"{name} {found.version}" for name in names for found in distributions(name=name)]
