"""Turns each kind of data that a user may name into tracks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import chain
from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.coco import read_coco
from pw_siamfc_ros.datasets.layouts import list_sequences, load_sequences
from pw_siamfc_ros.datasets.left_out import LeftOut
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.datasets.splits import for_scoring, for_training
from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.sources.images import ImageFolder
from pw_siamfc_ros.sources.listing import list_names
from pw_siamfc_ros.sources.video import VideoFile
from pw_siamfc_ros.training.catalogue import Catalogue, build_catalogue
from pw_siamfc_ros.training.sighting import Kind, Picture, Sighting, Track
from pw_siamfc_ros.training.tiles import is_pack, read_pack

_REACH_FRAMES = 100
_MIN_SIDE_PX = 4


def open_catalogue(data: list[Path], validation: Iterable[Path] = ()) -> AbstractContextManager[Catalogue]:
    held_out = (
        Track([sighting._replace(kind=Kind.VALIDATION) for sighting in sightings], reach)
        for path in validation
        for sightings, reach in read_tracks(path, validation=True)
    )
    tracks = chain(chain.from_iterable(map(read_tracks, data)), held_out)
    return build_catalogue(tracks, [path.resolve().name for path in data])


def read_tracks(path: Path, *, validation: bool = False) -> Iterator[Track]:
    """A pack of tiles or a folder of packs, a COCO JSON file, or sequences in any layout that `evaluate` reads."""
    path = path.absolute()
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist")
    if path.suffix.lower() == ".json":
        return _stills(path)
    if path.is_file():
        return read_pack(path)
    zips = [path / name for name in list_names(path, (".zip",))]
    # A data set's own archive may lie beside its unpacked folders.
    if any(map(is_pack, zips)):
        return chain.from_iterable(map(read_pack, zips))
    found = list_sequences(path)
    return map(_video_track, load_sequences(for_scoring(found) if validation else for_training(found, path), LeftOut()))


def _stills(path: Path) -> Iterator[Track]:
    for image, boxes, upright in read_coco(path):
        for box in boxes[boxes[:, 2:].min(1) >= _MIN_SIDE_PX].tolist():
            yield Track([Sighting(Picture(str(image), upright=upright), Box(*box), Kind.STILL, 1.0)], reach=0)


def _video_track(sequence: Sequence) -> Track:
    """Every sequence is drawn equally often, however long it is."""
    frames, video = np.flatnonzero(sequence.visible).tolist(), sequence.video

    def picture(frame: int) -> Picture:
        if isinstance(video, ImageFolder):
            return Picture(str(video.folder / video.names[frame]))
        assert isinstance(video, VideoFile)
        return Picture(str(video.path), frame=frame)

    boxes = sequence.boxes.tolist()
    return Track([Sighting(picture(i), Box(*boxes[i]), Kind.VIDEO, 1 / len(frames)) for i in frames], _REACH_FRAMES)
