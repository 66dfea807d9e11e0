"""A 320x240 seeded texture with a distinct 32x32 object on it."""

import cv2
import numpy as np

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.imaging.frame import ArrayFrame
from pw_siamfc_ros.tracking import Box
from pw_siamfc_ros.tracking.tuning import CameraTuning

HOME = Box(100, 100, 32, 32)


def texture(seed=0, width=320, height=240):
    noise = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 60, 170, cv2.NORM_MINMAX)


def land(seed=0, width=320, height=240):
    """With fields as well as grain, so that the whole picture has a layout."""
    fields = np.random.default_rng(seed).integers(30, 200, (height // 24, width // 24), np.uint8)
    fields = cv2.resize(cv2.merge([fields] * 3), (width, height), interpolation=cv2.INTER_CUBIC)
    return blend(texture(seed, width, height), fields, 0.5)


def blend(one, other, share):
    return cv2.addWeighted(one, 1 - share, other, share, 0)


def turned(image, degrees, zoom=1):
    """Clockwise, about its centre."""
    size = image.shape[1::-1]
    matrix = cv2.getRotationMatrix2D(((size[0] - 1) / 2, (size[1] - 1) / 2), -degrees, zoom)
    return cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REFLECT)


def analysed_after(last, image):
    return AnalysedFrame.after(last.history, ArrayFrame(image), CameraTuning())


def badge(colour=(30, 30, 220)):
    pixels = np.full((32, 32, 3), colour, np.uint8)
    cv2.circle(pixels, (16, 16), 9, (240, 240, 240), -1)
    return cv2.rectangle(pixels, (13, 5), (18, 26), (20, 20, 20), -1)


def stripes():
    pixels = np.full((32, 32, 3), (200, 120, 20), np.uint8)
    pixels[np.arange(32) % 8 < 4] = (40, 220, 220)
    return pixels


def picture(*placed, ground=None):
    """Each of `placed` is an object with its x and y."""
    image = texture() if ground is None else ground.copy()
    for pixels, x, y in placed:
        move = np.array([[1.0, 0, round(x)], [0, 1, round(y)]])
        cv2.warpAffine(pixels, move, image.shape[1::-1], image, cv2.INTER_NEAREST, cv2.BORDER_TRANSPARENT)
    return image


def with_badge(x=100, y=100):
    return picture((badge(), x, y))
