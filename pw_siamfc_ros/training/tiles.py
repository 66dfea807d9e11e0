"""Packs of tiles: zip files of small pictures and a `tiles.json` that lists their boxes and masks."""

from __future__ import annotations

import base64
import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.training.sighting import Kind, Picture, Sighting, Track

_REACH = 20  # tiles lie several frames apart


def is_pack(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "tiles.json").exists()


def read_pack(path: Path) -> Iterator[Track]:
    tracks: dict[str, list[Sighting]] = defaultdict(list)
    try:
        with zipfile.ZipFile(path) as pack:
            tiles = json.loads(pack.read("tiles.json"))
        for tile in sorted(tiles, key=lambda tile: float(tile["frame"])):
            picture, masks = Picture(str(path), tile["image"]), {track: rest for track, *rest in tile["masks"]}
            kind, weight = Kind(int(tile["kind"])), float(tile["weight"])
            for track, given in tile["boxes"]:
                box = _box(given)
                # A mask covers its own box, which outlines the same object.
                mask_box, bits = masks.get(track, (box, ""))
                mask = base64.b64decode(bits) if _box(mask_box).overlap(box) > 0.9 else b""
                tracks[track].append(Sighting(picture, box, kind, weight, mask or None))
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is not a pack of tiles: {error}") from error
    return (Track(sightings, _REACH) for sightings in tracks.values())


def _box(values: Iterable[float | str]) -> Box:
    return Box(*map(float, values))
