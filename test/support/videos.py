"""Video files as other programs write them, and damage to them."""

from fractions import Fraction

import av
import cv2
import numpy as np

TICK_S = Fraction(1, 1000)
TWO_RATES_S = [index / 10 for index in range(20)] + [2 + index / 2 for index in range(20)]
_TEXTURE = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (96, 400, 3), np.uint8), (0, 0), 1)


def picture(number):
    """A moving texture, under its number in binary."""
    bgr = _TEXTURE[:, 3 * number : 3 * number + 128].copy()
    bgr[:32] = np.repeat(255 * (number >> np.arange(8) & 1), 16)[:, None]
    return bgr


def number_of(bgr):
    return sum(1 << bit for bit in range(8) if bgr[8, 16 * bit + 8, 0] > 127)


def encode(path, times_s=TWO_RATES_S, pictures=None, codec="libx264", tuning="", start_s=0, rotation=0, **muxing):
    """With a key frame every ten frames, and B-frames."""
    pictures = pictures or [picture(number) for number in range(len(times_s))]
    layout = "keyint=10:min-keyint=10:scenecut=0:bframes=2:b-adapt=0:log-level=0" + f":{tuning}" * bool(tuning)
    options = {"libx264": {"x264-params": layout, "crf": "12"}, "libx265": {"x265-params": layout, "crf": "12"}}
    with av.open(str(path), "w", container_options=muxing) as container:
        stream = container.add_stream(codec, 10, options=options.get(codec, {"g": "10", "bf": "2", "b": "2M"}))
        encoder = stream.codec_context
        encoder.height, encoder.width = pictures[0].shape[:2]
        encoder.time_base = Fraction(1, 10) if path.suffix in (".avi", ".h264") else TICK_S
        if rotation:
            stream.set_display_rotation(rotation)
        for time_s, bgr in zip(times_s, pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(bgr, format="bgr24")
            frame.pts, frame.time_base = round((start_s + time_s) / encoder.time_base), encoder.time_base
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def packet_spans(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux(video=0) if packet.size]


def overwrite(path, offset, data):
    with path.open("rb+") as file:
        file.seek(offset)
        file.write(data)
    return path


def spoil_packet(path, place):
    offset, size = packet_spans(path)[place]
    return overwrite(path, offset, bytes(size))
