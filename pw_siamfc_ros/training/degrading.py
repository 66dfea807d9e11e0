"""What light, lens and sensor do to a pair."""

from __future__ import annotations

import math
from random import Random

import cv2
import numpy as np

_NOISE = np.repeat(np.random.default_rng(0).normal(0, 4, (576, 576, 1)).astype(np.int8), 3, axis=2)


def degrade_pair(template: np.ndarray, search: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray]:
    """Both crops share one camera, and differ a little besides."""
    colours = _colour_map(random, 1.0)
    if random.random() < 0.25:
        colours[:, :3] = colours[:, random.sample(range(3), 3)]
    if random.random() < 0.06:
        colours[:3] = colours[:3].mean(0)  # a grey camera
    coarseness = random.uniform(1.3, 4.5) if random.random() < 0.25 else 1.0  # a target of a few pixels, enlarged
    return _degrade(template, colours, coarseness, random), _degrade(search, colours, coarseness, random)


def _degrade(crop: np.ndarray, colours: np.ndarray, coarseness: float, random: Random) -> np.ndarray:
    side = len(crop)
    if random.random() < 0.1:
        crop = cv2.filter2D(crop, -1, _streak(random))
    if random.random() < 0.15:
        coarseness *= random.uniform(1, 1.8)
    if coarseness > 1.1:
        coarse = round(side / coarseness)
        crop = cv2.resize(cv2.blur(crop, (3, 3)) if coarseness > 2.5 else crop, (coarse, coarse))
    if random.random() < 0.06:
        colours = np.diag([*[random.uniform(0.3, 0.7)] * 3, 1]) @ colours  # in the shade
    crop = cv2.transform(crop, (_colour_map(random, 0.55) @ colours)[:3].astype(np.float32))
    if random.random() < 0.35:
        top, left = random.randrange(64), random.randrange(64)
        crop = cv2.add(crop, _NOISE[top : top + len(crop), left : left + len(crop)], dtype=cv2.CV_8U)
    return crop if len(crop) == side else cv2.resize(crop, (side, side))


def _colour_map(random: Random, strength: float) -> np.ndarray:
    """Gain, cast, saturation and offset, as a 4 x 4 affine map."""
    saturation, brightness = math.exp(random.gauss(0, 0.25 * strength)), random.gauss(0, 0.22 * strength)
    gains = np.exp([[brightness + random.gauss(0, 0.05 * strength)] for _ in range(3)])
    colours = np.eye(4)
    colours[:3, :3] = gains * (saturation * colours[:3, :3] + (1 - saturation) / 3)
    colours[:3, 3] = random.gauss(0, 14 * strength) + (1 - math.exp(brightness)) * 60
    return colours


def _streak(random: Random) -> np.ndarray:
    """A kernel of motion blur."""
    x, y = random.randint(-4, 4), random.randint(0, 4)
    kernel = cv2.line(np.zeros((9, 9), np.float32), (4 - x, 4 - y), (4 + x, 4 + y), (1,))
    return kernel / kernel.sum()
