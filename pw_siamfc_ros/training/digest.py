"""A digest of training data that changes with any label or picture, and not with where the files lie."""

from __future__ import annotations

import hashlib
import zlib
from pathlib import Path

from cachetools import LRUCache

from pw_siamfc_ros.training.pictures import open_pack
from pw_siamfc_ros.training.sighting import Picture, Track

# Reading a whole data set would take minutes at every start. Past this much, a file is known by its size.
READ_BYTES = 256 * 2**20


class Digest:
    def __init__(self) -> None:
        self._hash, self._unread_bytes = hashlib.sha256(), READ_BYTES
        self._files: LRUCache = LRUCache(16)  # a video's frames, and a still's boxes, come in a row

    def add(self, track: Track) -> None:
        self._hash.update(repr((len(track.sightings), track.reach)).encode())
        for picture, box, kind, weight, mask in track.sightings:
            # Rounded, so that the same boxes saved as corners are no change.
            label = [round(float(value), 4) for value in box], int(kind), float(weight), mask
            self._hash.update(repr((self._identity(picture), picture.frame, picture.upright, label)).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()[:16]

    def _identity(self, picture: Picture) -> object:
        try:
            if picture.member is not None:
                return open_pack(picture.path).getinfo(picture.member).CRC
            if picture.path not in self._files:
                self._files[picture.path] = self._describe(Path(picture.path))
            return self._files[picture.path]
        except (KeyError, OSError):
            return None

    def _describe(self, path: Path) -> tuple[int, int | None]:
        size = path.stat().st_size
        if size > self._unread_bytes:
            return size, None
        self._unread_bytes -= size
        return size, zlib.crc32(path.read_bytes())
