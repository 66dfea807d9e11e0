"""The images of a ROS 2 bag, read without ROS. Its libraries load late: `is_bag` is asked about every video."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pw_siamfc_ros.imaging.messages import read_frame
from pw_siamfc_ros.notices import warn
from pw_siamfc_ros.sources.clock import NS_PER_S, FrameClock, to_ns
from pw_siamfc_ros.sources.images import IMAGE_SUFFIXES
from pw_siamfc_ros.sources.listing import list_names

if TYPE_CHECKING:
    from pw_siamfc_ros.imaging.frame import Frame
    from pw_siamfc_ros.sources.bags.bag_file import BagFile

STORAGE_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")


class TimedFrame(NamedTuple):
    number: int
    time_s: float  # from the first frame
    frame: Frame
    stamp_ns: int | None = None


def is_bag(path: str | Path) -> bool:
    path = Path(path)
    if not path.is_dir():
        return path.name.endswith(STORAGE_SUFFIXES)
    # The recorder writes metadata.yaml last.
    return (path / "metadata.yaml").is_file() or bool(
        list_names(path, STORAGE_SUFFIXES) and not list_names(path, IMAGE_SUFFIXES)
    )


def read_bag(path: str | Path, topic: str | None = None) -> Bag:
    """`topic` may be left out where the bag has one image topic. ValueError says why a bag cannot be used."""
    from pw_siamfc_ros.sources.bags.bag_file import BagFile

    path = Path(path)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist")
    listed = _listed_files(path) if path.is_dir() else [path]
    files = [BagFile(file) for file in listed or _found_files(path) if file.exists()]
    unfinished = [file.path for file in files if file.is_unfinished and not file.is_damaged]
    counts = sum((file.counts for file in files), Counter[str]())
    if not counts:
        if bad := [file.path.name for file in files if file.is_unfinished or file.is_damaged]:
            raise ValueError(f"{path} is not a readable ROS 2 bag: no image is left in {', '.join(bad)}")
        raise ValueError(f"{path} holds no images" if files else f"{path} holds none of a bag's .mcap or .db3 files")
    names = ", ".join(sorted(counts))
    if topic is None and len(counts) > 1:
        raise ValueError(f"{path} has several image topics; name one of {names}")
    topic = next((name for name in counts if topic is None or name.lstrip("/") == topic.lstrip("/")), topic or "")
    if topic not in counts:
        raise ValueError(f"{path} has no images on {topic}; it has some on {names}")

    for file in unfinished:
        warn(f"{file} was cut short or never closed: it is read as far as it goes")
    for file in (file for file in listed if not file.exists()):
        warn(f"{file} is missing: the bag is read without it")
    if not (listed or unfinished):
        warn(f"{path} has no readable metadata.yaml: it is read as far as its files go")
    return Bag(files, topic)


class Bag:
    """`fps` is the mean over the recording."""

    def __init__(self, files: list[BagFile], topic: str) -> None:
        self.files, self.topic = files, topic
        self.frame_count = sum(file.counts[topic] for file in files)
        times_ns = [time_ns for file in files for time_ns in file.times_ns]
        self.fps = (self.frame_count - 1) * NS_PER_S / max(max(times_ns) - min(times_ns), 1) or 1.0

    def __iter__(self) -> Iterator[TimedFrame]:
        from rosbags.serde import SerdeError
        from rosbags.typesys import Stores, get_typestore

        # Both image types are the same in every distribution, and Humble's bags do not carry their definitions.
        types, clock, number = get_typestore(Stores.ROS2_HUMBLE), FrameClock(), -1
        messages = ((file, *image) for file in self.files for image in file.images(self.topic))
        for index, (file, kind, arrival_ns, data) in enumerate(messages):
            try:
                message: Any = types.deserialize_cdr(data, kind)
                frame, stamp_ns, number = read_frame(message), to_ns(message.header.stamp), number + 1
                time_s = clock.advance(stamp_ns, arrival_ns)
            except (ValueError, SerdeError) as error:
                warn(f"skipped message {index} of {self.topic} in {file.path}: {error}")
                continue
            yield TimedFrame(number, time_s, frame, stamp_ns)

    def refuse_damage(self) -> None:
        """For after reading. Nothing tells how many images a damaged stretch held, so later numbers are in doubt."""
        if damaged := [str(file.path) for file in self.files if file.is_damaged]:
            raise ValueError(f"{', '.join(damaged)} is damaged: some of its images could not be read")


def _listed_files(folder: Path) -> list[Path]:
    """By metadata.yaml, and none if that is missing or unreadable."""
    from ruamel.yaml import YAML, YAMLError

    try:
        names = YAML(typ="safe").load(folder / "metadata.yaml")["rosbag2_bagfile_information"]["relative_file_paths"]
        files = [folder / Path(name).name for name in names]
    except (OSError, ValueError, LookupError, TypeError, YAMLError):
        return []
    return files if all(file.name.endswith(STORAGE_SUFFIXES) for file in files) else []


def _found_files(folder: Path) -> list[Path]:
    names = [name for name in list_names(folder) if name.endswith(STORAGE_SUFFIXES)]
    # The recorder removes a file once it has compressed it, so a pair means that it did not get so far.
    names = [name for name in names if name.removesuffix(".zstd") not in set(names) - {name}]
    if len({re.sub(r"(_\d+)?\.(mcap|db3)(\.zstd)?$", "", name) for name in names}) > 1:
        raise ValueError(f"{folder} holds several bags; name one of {', '.join(names)}")
    return [folder / name for name in names]
