"""What can still be read from an MCAP file that was cut short or damaged. Libraries need its end, or whole chunks."""

from __future__ import annotations

import io
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"\x89MCAP0\r\n"
SCHEMA, CHANNEL, MESSAGE, CHUNK = 0x03, 0x04, 0x05, 0x06
DECOMPRESSORS = {"zstd": zstd.ZstdDecompressor, "lz4": lz4.frame.LZ4FrameDecompressor}
_MALFORMED = (struct.error, KeyError, ValueError, OverflowError, RuntimeError, zstd.ZstdError)  # lz4's is RuntimeError


def salvage_mcap(path: Path) -> Iterator[tuple[str, str, int, bytes]]:
    """Each message's topic, type, time of arrival in nanoseconds, and bytes, in the order stored."""
    types: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}
    with path.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            return
        for code, body in chain(_summary(file), _unchunked(_data(file))):
            with suppress(*_MALFORMED):
                if code == SCHEMA:
                    types[struct.unpack_from("<H", body)[0]] = _text(body, 2)
                elif code == CHANNEL:
                    channel, schema = struct.unpack_from("<HH", body)
                    channels[channel] = _text(body, 4), types[schema]
                elif code == MESSAGE:
                    channel, _, arrival_ns, _ = struct.unpack_from("<HIQQ", body)
                    yield *channels[channel], arrival_ns, body[22:]


def _summary(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """A whole file repeats its schemas and channels at its end, which serves where their own chunk is damaged."""
    size = file.seek(0, io.SEEK_END)
    file.seek(max(size - 28, 0))
    if (footer := file.read()).endswith(MAGIC) and 0 < (start := int.from_bytes(footer[:8], "little")) < size:
        file.seek(start)
        yield from (record for record in _records(file, size) if record[0] in (SCHEMA, CHANNEL))


def _data(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Without the zeros that a file system may leave in place of what it had yet to write."""
    end, tail = file.seek(0, io.SEEK_END), b""
    while not tail:
        start = file.seek(max(end - 2**16, 0))
        tail, end = file.read(end - start).rstrip(b"\0"), start
    file.seek(len(MAGIC))
    yield from _records(file, end + len(tail))


def _records(file: BinaryIO, size: int) -> Iterator[tuple[int, bytes]]:
    """Of a record that is cut, only a chunk is of use."""
    while len(head := file.read(9)) == 9 and head[0]:
        code, length = struct.unpack("<BQ", head)
        left = size - file.tell()
        if length <= left or code == CHUNK:
            yield code, file.read(min(length, max(left, 0)))
        if length > left:
            return


def _unchunked(records: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
    for code, body in records:
        if code != CHUNK:
            yield code, body
            continue
        with suppress(*_MALFORMED):
            size, checksum = struct.unpack_from("<QI", body, 16)
            compression = _text(body, 28)
            data = body[40 + len(compression) :]
            data = DECOMPRESSORS[compression]().decompress(data) if compression else data
            if len(data) < size or checksum in (0, zlib.crc32(data)):
                yield from _records(io.BytesIO(data), len(data))


def _text(body: bytes, offset: int) -> str:
    (length,) = struct.unpack_from("<I", body, offset)
    return body[offset + 4 : offset + 4 + length].decode()
