"""UAV123 and UAV123@10fps: `anno/<set>/<name>.txt` labels a range of the frames in `data_seq/<set>/<flight>/`."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.uav123_ranges import FRAME_RANGES
from pw_siamfc_ros.sources.images import ImageFolder, open_images
from pw_siamfc_ros.sources.listing import list_names

FULL_FPS = 30
FRAME_STEPS = {"UAV123": 1, "UAV123_10fps": 3}


def read(root: Path) -> Iterator[Found] | None:
    subset = next((name for name in FRAME_STEPS if (root / "anno" / name).is_dir()), None)
    if subset is None:
        return None
    annotations = root / "anno" / subset
    truths = (annotations / name for name in list_names(annotations, (".txt",)))
    return (Found(truth.stem, partial(_open_part, root, subset, truth.stem), truth) for truth in truths)


def frame_range(name: str, step: int) -> range:
    """The image numbers of a sequence, in the set that keeps one frame in `step`."""
    first, last = ((number - 1) // step + 1 for number in FRAME_RANGES.get(name, (1, sys.maxsize)))
    return range(first, last + 1)


def _open_part(root: Path, subset: str, part: str) -> ImageFolder:
    step, flight = FRAME_STEPS[subset], re.sub(r"_\d$", "", part)
    images, wanted = open_images(root / "data_seq" / subset / flight, FULL_FPS / step), frame_range(part, step)
    names = tuple(name for name in images.names if (stem := name.partition(".")[0]).isdigit() and int(stem) in wanted)
    if not names:
        raise ValueError(f"{images.folder} holds none of the images of {part}, which start at number {wanted.start}")
    return replace(images, names=names)
