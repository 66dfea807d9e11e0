"""An object's colours as a unit vector. The network sees mostly shape, and look-alikes often differ in colour."""

from __future__ import annotations

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box

PATCH_SIDE = 24
_BINS, _RANGES = [8, 8, 8], [0, 256] * 3
# The patch shows the box in its middle 16 pixels.
_CORE = np.pad(np.ones((12, 12), np.uint8), 6)
_SURROUNDINGS = np.pad(np.zeros((16, 16), np.uint8), 4, constant_values=1)
# Spreads a plain colour over neighbouring bins, so that a slight change of light is a slight change of histogram.
_DITHER = np.random.default_rng(0).integers(-12, 13, (PATCH_SIDE, PATCH_SIDE, 1), np.int8).repeat(3, axis=2)


def patch_region(box: Box) -> Box:
    return Box.around(*box.centre, box.width * 1.5, box.height * 1.5)


def colour_histogram(patch: np.ndarray, surroundings_weight: float) -> np.ndarray:
    """The root of the core's histogram, in which colours that the surroundings share count for less."""
    patch = cv2.add(patch, _DITHER, dtype=cv2.CV_8U)
    core, around = colour_counts(patch, _CORE), colour_counts(patch, _SURROUNDINGS)
    return unit(core / np.sqrt(cv2.addWeighted(core, 1, around, surroundings_weight, 1e-6).ravel()))


def unit(vector: np.ndarray) -> np.ndarray:
    return vector * float(vector @ vector) ** -0.5


def colour_counts(pixels: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
    return cv2.calcHist([pixels], [0, 1, 2], mask, _BINS, _RANGES).ravel()


def colour_bins(pixels: np.ndarray) -> np.ndarray:
    """Each pixel's index into `colour_counts`."""
    return cv2.transform((pixels >> 5).astype(np.uint16), np.array([[64.0, 8, 1]]))
