"""A 320x240 seeded texture with a distinct 32x32 object on it."""

import cv2
import numpy as np

from pw_siamfc_ros.tracking import Box

HOME = Box(100, 100, 32, 32)


def texture(seed=0, width=320, height=240):
    noise = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 60, 170, cv2.NORM_MINMAX)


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
