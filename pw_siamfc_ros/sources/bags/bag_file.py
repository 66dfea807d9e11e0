"""One of a bag's storage files: read by rosbags while that works, and salvaged from there on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rosbags.rosbag2 import Reader

from pw_siamfc_ros.files import replacing
from pw_siamfc_ros.imaging.messages import IMAGE_TYPES
from pw_siamfc_ros.sources.bags.db3 import logs_of, salvage_db3
from pw_siamfc_ros.sources.bags.mcap import salvage_mcap, zstd

SALVAGE = {".mcap": salvage_mcap, ".db3": salvage_db3}
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class BagFile:
    """rosbags fails on a bad file with whatever its parsers raise, hence the broad excepts."""

    def __init__(self, path: Path) -> None:
        self.path, self.is_unfinished, self.is_damaged = path, False, False
        self.counts: Counter[str] = Counter()  # of images, by topic
        self.times_ns: list[int] = []  # of the first and last arrivals
        with self._unpacked() as file:
            try:
                with Reader(file) as reader:
                    for connection in (one for one in reader.connections if one.msgtype in IMAGE_TYPES):
                        self.counts[connection.topic] += connection.msgcount
                    self.times_ns = [reader.start_time, reader.end_time] if reader.message_count else []
            except Exception:
                self.is_unfinished = True
            self.is_unfinished |= bool(logs_of(file))
            if self.is_unfinished:
                self.counts.clear()
                for topic, kind, arrival_ns, _ in SALVAGE[file.suffix](file):
                    self.counts[topic] += kind in IMAGE_TYPES
                    self.times_ns = [*(self.times_ns[:1] or [arrival_ns]), arrival_ns]

    def images(self, topic: str) -> Iterator[tuple[str, int, bytes]]:
        """Each one's type, time of arrival in nanoseconds, and bytes."""
        for kind, arrival_ns, data in self._stored(topic) if self.counts[topic] else ():
            try:
                yield kind, arrival_ns, zstd.decompress(data) if data.startswith(ZSTD_MAGIC) else data
            except zstd.ZstdError:
                self.is_damaged = True

    def _stored(self, topic: str) -> Iterator[tuple[str, int, bytes]]:
        with self._unpacked() as file:
            given_until_ns = -1
            if not self.is_unfinished:
                with suppress(Exception), Reader(file) as reader:
                    wanted = [one for one in reader.connections if one.topic == topic and one.msgtype in IMAGE_TYPES]
                    for connection, arrival_ns, data in reader.messages(wanted):
                        yield connection.msgtype, arrival_ns, bytes(data)
                        given_until_ns = arrival_ns
                    return
                self.is_damaged = True
            for name, kind, arrival_ns, data in SALVAGE[file.suffix](file):
                if name == topic and kind in IMAGE_TYPES and arrival_ns > given_until_ns:
                    yield kind, arrival_ns, data

    @contextmanager
    def _unpacked(self) -> Iterator[Path]:
        if self.path.suffix != ".zstd":
            self.path.open("rb").close()  # a file that may not be read is not a damaged one
            yield self.path
            return
        with TemporaryDirectory() as scratch:
            file = Path(scratch, self.path.stem)
            with zstd.open(self.path) as packed, replacing(file) as partial, partial.open("wb") as plain:
                try:
                    while piece := packed.read1():
                        plain.write(piece)
                except EOFError:
                    self.is_unfinished = True
                except zstd.ZstdError:
                    self.is_damaged = True
            yield file
