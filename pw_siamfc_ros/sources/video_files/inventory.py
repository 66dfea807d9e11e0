"""A table of a video file's packets, with the damage that shows without decoding."""

from __future__ import annotations

from typing import Any

import numpy as np

from pw_siamfc_ros.sources.video_files.packets import demux

_PACKET = np.dtype(
    [("pts", float), ("dts", float), ("duration", float), ("offset", int), ("size", int)]
    + [(flag, bool) for flag in ("key", "hidden", "broken")]
)
_MATROSKA_FRAMING_BYTES = 100  # more than lies between two packets of a sound file
_TRANSPORT_PACKET_BYTES = 188, 192, 204
_HOLE = bytes(64)


def list_packets(stream: Any) -> np.ndarray:
    """One row for each place. A stamp that the file lacks is NaN."""
    container, watch_holes = stream.container, stream.codec_context.name in ("h264", "hevc")
    # Matroska's reader steps over damage without a word, which shows only as bytes that belong to no packet.
    watch_gaps = container.format.name.startswith("matroska")
    rows: list[tuple] = []
    gaps, holes, end, ends_blank = [], [], 0, False
    for packet in demux(*(container.streams if watch_gaps else [stream])):
        offset = packet.pos or 0
        if watch_gaps and rows and offset - end > _MATROSKA_FRAMING_BYTES:
            gaps.append(len(rows) - 1)
        end = max(offset, end) + packet.size
        if packet.stream.index != stream.index:
            continue
        if watch_holes:
            data = bytes(packet)
            if ends_blank and not any(data[:5]):
                holes.append(len(rows) - 1)
            if _has_hole(data):
                holes.append(len(rows))
            ends_blank = not any(data[-2:])
        # A first key frame that damage has disguised must still be counted from.
        is_key = packet.is_keyframe or (not rows and (_is_listed_as_key(stream, packet) or not any(bytes(packet)[:5])))
        flags = is_key, packet.is_discard, packet.is_corrupt
        rows.append((packet.pts, packet.dts, packet.duration or 0, offset, packet.size, *flags))
    packets = np.array(rows, _PACKET)
    broken = packets["broken"]
    if container.format.name == "mpegts":
        broken[1:] |= broken[:-1].copy()  # its reader flags the packet before the damaged one
        broken[-1:] |= all(container.size % size for size in _TRANSPORT_PACKET_BYTES)  # cut short
    broken[gaps] = True
    if not _are_a_habit(holes, packets["key"]):
        broken[holes] = True
    return packets


def _is_listed_as_key(stream: Any, first_packet: Any) -> bool:
    entries = stream.index_entries
    return bool(len(entries) and entries[0].is_keyframe and entries[0].pos <= (first_packet.pos or 0))


def _has_hole(data: bytes) -> bool:
    """Zeros in mid-picture, as a failing card leaves. H.264 and HEVC forbid them, yet they often decode."""
    at = data.find(_HOLE)
    return at >= 0 and data[at:].lstrip(b"\0")[:1] not in (b"", b"\1")  # padding ends the packet or meets a start code


def _are_a_habit(holes: list[int], is_key: np.ndarray) -> bool:
    """Some encoders put zeros into private data, with every frame or every key frame."""
    keys = set(np.flatnonzero(is_key).tolist())
    return (len(keys) > 1 and keys <= set(holes)) or len(holes) > len(is_key) / 2
