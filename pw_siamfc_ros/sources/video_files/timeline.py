"""Which packet of a video file is which frame, and when it is shown. Found once, and mostly without decoding."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from pw_siamfc_ros.sources.frames import DEFAULT_FPS
from pw_siamfc_ros.sources.video_files.inventory import list_packets
from pw_siamfc_ros.sources.video_files.losses import MOST_REORDERED, find_shortfall, with_lost_frames
from pw_siamfc_ros.sources.video_files.packets import BARE_STREAMS, Landmark, decode, open_at, open_stream

NO_FRAME = -1


class Timeline(NamedTuple):
    times_s: np.ndarray  # by frame number
    fps: float
    numbers: np.ndarray  # by place: each packet's frame number, or NO_FRAME
    broken: np.ndarray  # by place: the packet is known to be damaged, or the next is lost; and True for the end
    landmarks: list[Landmark]
    first_numbers: np.ndarray  # by landmark: the first frame that decoding from it can give

    def landmark_before(self, number: int) -> int:
        return max(int(np.searchsorted(self.first_numbers, number, "right")) - 1, 0)


def read_timeline(path: Path) -> Timeline:
    status = path.stat()
    return _read_timeline(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(4096)  # training opens a video again for each frame that it draws
def _read_timeline(path: Path, _version: tuple[int, ...]) -> Timeline:
    with open_stream(path) as stream:
        packets, tick_s, kind = list_packets(stream), float(stream.time_base), stream.container.format.name
        if not len(packets):
            raise ValueError(f"{path} cannot be read as a video: it holds no frames")
        bare = kind in BARE_STREAMS.split(",")
        rate = float((stream.codec_context.framerate if bare else stream.guessed_rate) or DEFAULT_FPS)
        codec, reorders = stream.codec_context.name, stream.codec_context.has_b_frames
        shortfall = find_shortfall(stream, packets)
    keys = np.flatnonzero(packets["key"]).tolist() or [0]
    landmarks = [_landmark(packets, place, bare) for place in keys]

    has_pts = kind != "avi" and not bare and not np.isnan(packets["pts"]).any()
    stamps = packets["pts"] if has_pts else np.arange(len(packets)) / (rate * tick_s) if bare else _filled_dts(packets)
    stamps = _without_jumps_back(stamps, keys, 1 / (rate * tick_s))
    order = np.argsort(stamps, kind="stable")
    in_stored_order = bool((np.diff(order) > 0).all())
    # The stamps may not tell the order; and a field, a hidden reference or a placeholder is a packet but no frame.
    if (
        (reorders and in_stored_order)
        or codec == "vp8"
        or (codec == "mpeg4" and packets["size"].min() <= 8)
        or (codec == "h264" and not kind.startswith("mov") and _is_interlaced(path, landmarks[0]))  # MP4 pairs fields
    ):
        order = _order_by_decoding(path, landmarks[0], packets)
        packets["broken"][order[-1:]] |= shortfall.ticks * tick_s * rate > 1.5  # lost frames may belong before it
        stamps[order] = np.arange(len(order)) / (rate * tick_s) if bare else np.sort(stamps[order])
    # What comes before the first key frame cannot be decoded, and no player counts it.
    order = order[(order >= keys[0]) & (stamps[order] >= stamps[keys[0]]) & ~packets["hidden"][order]]
    if not len(order):
        raise ValueError(f"{path} cannot be read as a video: it holds no frames")

    shown, numbered = with_lost_frames(stamps[order], order, packets["broken"], shortfall)
    numbers = np.full(len(packets), NO_FRAME, np.int32)
    numbers[order] = numbered
    times_s = (shown - shown[0]) * tick_s
    fps = round((len(shown) - 1) / times_s[-1], 6) if times_s[-1] else rate
    first_numbers = np.where(numbers[keys] >= 0, numbers[keys], np.searchsorted(shown, stamps[keys]))
    return Timeline(times_s, float(fps), numbers, np.append(packets["broken"], True), landmarks, first_numbers)


def _landmark(packets: np.ndarray, place: int, bare: bool) -> Landmark:
    packet = packets[place]
    stamp = np.fmin(packet["dts"], packet["pts"])
    return Landmark(place, int(packet["offset"]), int(packet["size"]), None if bare or np.isnan(stamp) else int(stamp))


def _filled_dts(packets: np.ndarray) -> np.ndarray:
    places, known = np.arange(len(packets)), ~np.isnan(packets["dts"])
    if not known.any():
        return np.cumsum(packets["duration"])
    return np.interp(places, places[known], packets["dts"][known])


def _without_jumps_back(stamps: np.ndarray, keys: list[int], step: float) -> np.ndarray:
    """Where recordings were joined end to end, the clock starts again at a key frame."""
    shifts = np.zeros(len(stamps))
    for before, key in pairwise(keys):
        if stamps[key] < (last := stamps[before:key].max()):
            shifts[key] = last + step - stamps[key]
    return stamps + np.cumsum(shifts)


def _is_interlaced(path: Path, landmark: Landmark) -> bool:
    with open_at(path, landmark) as (decoder, packets), suppress(av.FFmpegError):
        decoder.thread_count = 1
        fed = chain(islice(packets, 2), [(0, None)])
        return any(frame.interlaced_frame for place, packet in fed for frame in decode(decoder, place, packet))
    return False


def _order_by_decoding(path: Path, landmark: Landmark, packets: np.ndarray) -> np.ndarray:
    """The places of the packets that are frames, as they are shown. Marks those whose number is in doubt as broken."""
    order: list[int] = []
    failed_at: list[int] = []
    with open_at(path, landmark) as (decoder, from_landmark):
        decoder.thread_count, decoder.options = 1, {"skip_loop_filter": "all", "skip_idct": "all"}
        for place, packet in chain(from_landmark, [(None, None)]):
            try:
                order += [frame.pts for frame in decode(decoder, place or 0, packet) if frame.pts is not None]
            except av.FFmpegError:
                if place is not None:
                    failed_at.append(len(order))
                    order.append(place)
    # The frames that the decoder held when a packet failed may belong before it or after it.
    for at in failed_at:
        packets["broken"][[place for place in order[at : at + MOST_REORDERED] if place <= order[at]]] = True
    return np.array(list(dict.fromkeys(order)), int)
