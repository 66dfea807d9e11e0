"""The images of a ROS 2 bag, read without ROS."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pw_siamfc_ros.camera.clock import NS_PER_S, FrameClock, to_ns
from pw_siamfc_ros.camera.messages import IMAGE_TYPES, read_frame

if TYPE_CHECKING:
    from rosbags.highlevel import AnyReader

    from pw_siamfc_ros.tracking.frame import Frame

logger = logging.getLogger(__name__)


def is_bag(path: str | Path) -> bool:
    return Path(path).suffix in (".mcap", ".db3") or Path(path, "metadata.yaml").is_file()


def read_bag(path: str | Path, topic: str | None = None) -> Bag:
    """`topic` may be left out where the bag has one image topic. ValueError says why a bag cannot be used."""
    with _open(Path(path)) as reader:
        counts = {
            name: info.msgcount for name, info in reader.topics.items() if info.msgtype in IMAGE_TYPES and info.msgcount
        }
        duration_s = reader.duration / NS_PER_S
    if not counts:
        raise ValueError(f"{path} holds no images")
    if topic is None and len(counts) > 1:
        raise ValueError(f"{path} has several image topics; name one of {', '.join(counts)}")
    topic = next((name for name in counts if topic is None or name.lstrip("/") == topic.lstrip("/")), topic or "")
    if topic not in counts:
        raise ValueError(f"{path} has no images on {topic}; it has some on {', '.join(counts)}")
    return Bag(Path(path), topic, counts[topic], fps=(counts[topic] - 1) / duration_s or 1.0)


class Bag:
    """Yields each frame with its time in seconds from the first. `fps` is the mean over the recording."""

    def __init__(self, path: Path, topic: str, frame_count: int, fps: float) -> None:
        self.path, self.topic, self.frame_count, self.fps = path, topic, frame_count, fps

    def __iter__(self) -> Iterator[tuple[float, Frame]]:
        clock = FrameClock()
        with _open(self.path) as reader:
            messages = reader.messages(reader.topics[self.topic].connections)
            for index, (connection, arrival_ns, data) in enumerate(messages):
                try:
                    message: Any = reader.deserialize(data, connection.msgtype)
                    frame = read_frame(message)
                except (ValueError, _reader_errors()[0]) as error:
                    logger.warning("Skipped message %d of %s: %s", index, self.topic, error)
                    continue
                yield clock.advance(to_ns(message.header.stamp), arrival_ns), frame


def _reader_errors() -> tuple[type[Exception], ...]:
    from rosbags.highlevel import AnyReaderError
    from rosbags.rosbag2 import ReaderError

    return AnyReaderError, ReaderError, OSError


@contextmanager
def _open(path: Path) -> Iterator[AnyReader]:
    # Imported late: it is slow to load, and `is_bag` is asked about every video.
    from rosbags.highlevel import AnyReader
    from rosbags.typesys import Stores, get_typestore

    try:
        # Humble's bags do not carry their message definitions.
        with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
            yield reader
    except _reader_errors() as error:
        raise ValueError(f"{path} is not a readable ROS 2 bag: {error}") from error
