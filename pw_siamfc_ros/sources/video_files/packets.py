"""A video file's packets, in the order that they are stored and decoded. A packet's place in that order names it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any, NamedTuple

import av

# Only what holds its own pictures. FFmpeg would also follow a playlist to other files and hosts, and draw a text file.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mxf,nut,ivf,dv,gif,apng,yuv4mpegpipe"
BARE_STREAMS = "h264,hevc,obu,m4v,mpegvideo,mjpeg,jpeg_pipe,mpjpeg"
# Before PyAV 19, a tag that is not UTF-8 stops the file from opening.
_LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


class Landmark(NamedTuple):
    """A packet that decoding can start from."""

    place: int
    offset: int  # in the file
    size: int
    stamp: int | None  # to seek by


@contextmanager
def open_stream(path: Path) -> Iterator[Any]:
    """The file's main video stream."""
    if not path.is_file():
        raise ValueError(f"{path} cannot be read as a video: it is not a file")
    # With `sortdts`, an AVI is read by its index, so that one damaged packet does not renumber the rest.
    options = {"format_whitelist": f"{CONTAINERS},{BARE_STREAMS}", "protocol_whitelist": "file", "fflags": "+sortdts"}
    try:
        container = av.open(f"file:{path}", container_options=options, **_LENIENT_TAGS)
    except PermissionError:
        raise PermissionError(f"{path} cannot be read: permission denied") from None
    except av.FFmpegError:
        raise ValueError(f"{path} cannot be read as a video") from None
    with container:
        streams = [one for one in container.streams.video if av.stream.Disposition.attached_pic not in one.disposition]
        if not streams or streams[0].codec_context is None:
            raise ValueError(f"{path} cannot be read as a video: it has no pictures in a known format")
        yield streams[0]


def demux(*streams: Any) -> Iterator[Any]:
    """As far as the file can be read."""
    with suppress(av.FFmpegError, IndexError):  # PyAV raises the second for a stream that appears in mid-file
        yield from (packet for packet in streams[0].container.demux(streams) if packet.size)


@contextmanager
def open_at(path: Path, landmark: Landmark) -> Iterator[tuple[Any, Iterator[tuple[int, Any]]]]:
    """A fresh decoder, and the packets from `landmark` on, each with its place."""
    if landmark.place and landmark.stamp is not None:
        with open_stream(path) as stream:
            with suppress(av.FFmpegError):
                stream.container.seek(landmark.stamp, stream=stream)
            packets = dropwhile(lambda packet: (packet.pos or 0) < landmark.offset, demux(stream))
            # A seek is believed only if it finds the very packet.
            if (first := next(packets, None)) is not None and (first.pos, first.size) == landmark[1:3]:
                yield stream.codec_context, enumerate(chain([first], packets), landmark.place)
                return
    with open_stream(path) as stream:
        yield stream.codec_context, islice(enumerate(demux(stream)), landmark.place, None)


def decode(decoder: Any, place: int, packet: Any | None) -> list[Any]:
    """The frames that are ready, each with its packet's place as `pts`. No packet empties the decoder."""
    if packet is not None:
        packet.pts = packet.dts = place
    return decoder.decode(packet)
