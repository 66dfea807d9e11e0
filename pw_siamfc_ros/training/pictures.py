"""Decoded pictures, cut down to what a pair can show and cached within a fixed amount of memory."""

from __future__ import annotations

import os
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cachetools import LRUCache

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.inference.geometry import context_side
from pw_siamfc_ros.sources.images import read_image
from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.training.sighting import Picture, Sighting

UNREADABLE = (ValueError, OSError)  # what `Pictures.view` raises for a damaged or missing picture
_TILE_SIDE = 448
_CONTEXTS_IN_A_TILE = 3.5


class View(NamedTuple):
    """An object in pixels that are at hand."""

    pixels: np.ndarray
    box: Box
    mean_colour: tuple[float, ...]
    mask: bytes | None = None


class Pictures:
    def __init__(self, cache_mb: int) -> None:
        self._cache_mb = cache_mb
        self._views: LRUCache = LRUCache(cache_mb * 2**20, getsizeof=lambda view: view.pixels.nbytes)

    def __reduce__(self) -> tuple:
        """A worker starts with an empty cache."""
        return Pictures, (self._cache_mb,)

    def view(self, sighting: Sighting) -> View:
        picture, is_tile = sighting.picture, sighting.picture.member is not None
        key = picture if is_tile else (picture, sighting.box)
        view = self._views.get(key)
        if view is None:
            pixels = _decode(picture)
            view = View(pixels, sighting.box, cv2.mean(pixels[::8, ::8])[:3])
            view = view if is_tile else _cut_tile(view)
            if view.pixels.nbytes <= self._views.maxsize:
                self._views[key] = view
        return view._replace(box=sighting.box, mask=sighting.mask) if is_tile else view


def open_pack(path: str) -> zipfile.ZipFile:
    status = os.stat(path)  # noqa: PTH116
    return _open_pack(path, (status.st_mtime_ns, status.st_size))


def _decode(picture: Picture) -> np.ndarray:
    if picture.member is not None:
        pixels = _decode_tile(picture.path, picture.member)
    elif picture.frame is not None:
        pixels = next(open_video(picture.path).frames(picture.frame), None)
    else:
        pixels = read_image(Path(picture.path), upright=picture.upright)
    if pixels is None:
        raise ValueError(f"{picture.path}: cannot read {picture.member or f'frame {picture.frame}'}")
    return pixels


def _decode_tile(path: str, member: str) -> np.ndarray | None:
    try:
        return cv2.imdecode(np.frombuffer(open_pack(path).read(member), np.uint8), cv2.IMREAD_COLOR)
    except (KeyError, EOFError, zipfile.BadZipFile, zlib.error, cv2.error):
        return None


@lru_cache(256)
def _open_pack(path: str, _version: tuple[int, ...]) -> zipfile.ZipFile:
    """One for each state of the file."""
    return zipfile.ZipFile(path)


def _cut_tile(view: View) -> View:
    """The object's surroundings, no sharper than a crop needs."""
    height, width = view.pixels.shape[:2]
    side = context_side(view.box.width, view.box.height) * _CONTEXTS_IN_A_TILE
    near = Box.around(*view.box.centre, side, side).intersection(Box(0, 0, width, height))
    left, top = min(int(near.x), width - 1), min(int(near.y), height - 1)
    part = view.pixels[top : top + int(near.height) + 1, left : left + int(near.width) + 1]
    scale = min(_TILE_SIDE / side, 1)
    size = max(round(part.shape[1] * scale), 1), max(round(part.shape[0] * scale), 1)
    scale_x, scale_y = size[0] / part.shape[1], size[1] / part.shape[0]
    x, y, box_width, box_height = view.box
    box = Box((x - left) * scale_x, (y - top) * scale_y, box_width * scale_x, box_height * scale_y)
    return view._replace(pixels=cv2.resize(part, size, interpolation=cv2.INTER_AREA), box=box)
