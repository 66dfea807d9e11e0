"""BGR pictures as the fields of image messages, encoded here without the package's help."""

from array import array
from types import SimpleNamespace

import cv2
import numpy as np

YUV_ORDERS = {"uyvy": "uyvy", "yuv422": "uyvy", "yuyv": "yuyv", "yuv422_yuy2": "yuyv"}
PLAIN_NAMES = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8", "16UC1": "mono16", "16UC3": "bgr16", "16UC4": "bgra16"}


def to_yuv(bgr):
    """BT.601, limited range."""
    blue, green, red = np.moveaxis(bgr / 255, 2, 0)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    return 16 + 219 * luma, 128 + 224 * (blue - luma) / 1.772, 128 + 224 * (red - luma) / 1.402


def to_samples(bgr, encoding):
    """Rows of 8-bit samples."""
    if encoding in YUV_ORDERS:
        y, u, v = to_yuv(bgr)
        parts = {"y": [y[:, ::2], y[:, 1::2]], "u": [(u[:, ::2] + u[:, 1::2]) / 2], "v": [(v[:, ::2] + v[:, 1::2]) / 2]}
        return np.dstack([parts[letter].pop(0) for letter in YUV_ORDERS[encoding]]).round()
    if encoding in ("nv12", "nv21"):
        y, *chroma = to_yuv(bgr)
        pairs = cv2.resize(np.dstack(chroma[:: 1 if encoding == "nv12" else -1]), None, fx=0.5, fy=0.5)
        return np.vstack([y, pairs.reshape(len(pairs), -1)]).round()
    if encoding.startswith("bayer_"):
        mosaic = np.empty(bgr.shape[:2])
        for (row, column), letter in zip(np.ndindex(2, 2), encoding[6:10], strict=True):
            mosaic[row::2, column::2] = bgr[row::2, column::2, "bgr".index(letter)]
        return mosaic
    if encoding.startswith("mono"):
        return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    bgra = cv2.cvtColor(bgr, cv2.COLOR_BGR2BGRA)
    return bgra[..., ["bgra".index(letter) for letter in encoding.rstrip("168")]]


def raw_image(bgr, encoding="bgr8", padding=0, big_endian=False):
    """16-bit samples span only 510 counts, as a thermal camera's do."""
    if encoding == "nv24":  # its rows of pairs have twice the step
        y, *chroma = (plane.round().astype(np.uint8) for plane in to_yuv(bgr))
        planes = np.pad(y, ((0, 0), (0, padding))), np.pad(np.dstack(chroma), ((0, 0), (0, padding), (0, 0)))
        return image_of_bytes(encoding, *y.shape[::-1], y.shape[1] + padding, b"".join(map(np.ndarray.tobytes, planes)))
    name = PLAIN_NAMES.get(encoding, encoding)
    samples = to_samples(bgr, name).astype(np.uint8, order="C")
    if name.endswith("16"):
        samples = (samples.astype(int) * 2 + 7900).astype(">u2" if big_endian else "<u2")
    rows = np.pad(samples.reshape(len(samples), -1).view(np.uint8), ((0, 0), (0, padding)), constant_values=255)
    return image_of_bytes(encoding, bgr.shape[1], bgr.shape[0], rows.shape[1], rows.tobytes(), big_endian)


def image_of_bytes(encoding, width, height, step, data, big_endian=False):
    return SimpleNamespace(
        encoding=encoding, width=width, height=height, step=step, is_bigendian=int(big_endian), data=array("B", data)
    )


def compressed_image(pixels, codec="jpeg", format_field=None):
    data = array("B", cv2.imencode(f".{codec}", pixels)[1].tobytes())
    return SimpleNamespace(format=format_field or codec, data=data)


def stamped(message, stamp_ns):
    sec, nanosec = divmod(stamp_ns, 10**9)
    return SimpleNamespace(**vars(message), header=SimpleNamespace(stamp=SimpleNamespace(sec=sec, nanosec=nanosec)))


def camera_info(roi=(0, 0, 0, 0), **changes):
    fields = {"width": 1280, "height": 720, "k": [0] * 9, "d": [], "r": [0] * 9, "p": [0] * 12}
    window = SimpleNamespace(**dict(zip(("x_offset", "y_offset", "width", "height"), roi, strict=True)))
    others = {"distortion_model": "plumb_bob", "binning_x": 0, "binning_y": 0, "roi": window}
    return SimpleNamespace(**fields | others | changes)
