"""What light, lens and sensor do to a pair."""

from __future__ import annotations

import math
from random import Random

import cv2
import numpy as np

_NOISE = np.repeat(np.random.default_rng(0).normal(0, 4, (576, 576, 1)).astype(np.int8), 3, axis=2)
_LEVELS = np.linspace(0, 1, 256)[:, None, None]
_RELIT, _GREY, _THERMAL, _GROWN = 0.22, 0.06, 0.05, 0.08  # shares of pairs


def degrade_pair(
    template: np.ndarray, search: np.ndarray, random: Random, *, same_light: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Both crops share one camera, and differ a little besides. Some differ widely in light or sharpness."""
    colours = _camera_colours(random)
    coarseness = [random.uniform(1.3, 4.5) if random.random() < 0.25 else 1.0] * 2  # a target of a few pixels, enlarged
    if random.random() < _GROWN:
        coarseness = [random.uniform(2.5, 8), random.uniform(1, 2)][:: 1 if random.random() < 0.7 else -1]
    crops = [_degrade(crop, colours, each, random) for crop, each in zip((template, search), coarseness, strict=True)]
    if not same_light and random.random() < _RELIT:
        changed = int(random.random() < 0.7)
        crops[changed] = _relight(crops[changed], random)
    template, search = _through_sensor(crops, random)
    return template, search


def degrade_crop(crop: np.ndarray, random: Random) -> np.ndarray:
    coarseness = random.uniform(1.3, 4.5) if random.random() < 0.25 else 1.0
    return _through_sensor([_degrade(crop, _camera_colours(random), coarseness, random)], random)[0]


def _camera_colours(random: Random) -> np.ndarray:
    colours = _colour_map(random, 1.0)
    if random.random() < 0.25:
        colours[:, :3] = colours[:, random.sample(range(3), 3)]
    return colours


def _through_sensor(crops: list[np.ndarray], random: Random) -> list[np.ndarray]:
    """Some cameras are grey or thermal."""
    if (camera := random.random()) >= _GREY + _THERMAL:
        return crops
    response = _thermal_response(random) if camera < _THERMAL else np.array([[0.11, 0.59, 0.3]])
    return [_one_band(crop, response) for crop in crops]


def _degrade(crop: np.ndarray, colours: np.ndarray, coarseness: float, random: Random) -> np.ndarray:
    side = len(crop)
    if random.random() < 0.1:
        crop = cv2.filter2D(crop, -1, _streak(random))
    if random.random() < 0.15:
        coarseness *= random.uniform(1, 1.8)
    if coarseness > 1.1:
        coarse = round(side / coarseness)
        crop = cv2.resize(cv2.blur(crop, (int(coarseness) | 1,) * 2) if coarseness > 2.5 else crop, (coarse, coarse))
    if random.random() < 0.06:
        colours = np.diag([*[random.uniform(0.3, 0.7)] * 3, 1]) @ colours  # in the shade
    crop = cv2.transform(crop, (_colour_map(random, 0.55) @ colours)[:3].astype(np.float32))
    if random.random() < 0.35:
        top, left = random.randrange(64), random.randrange(64)
        crop = cv2.add(crop, _NOISE[top : top + len(crop), left : left + len(crop)], dtype=cv2.CV_8U)
    return crop if len(crop) == side else cv2.resize(crop, (side, side))


def _relight(crop: np.ndarray, random: Random) -> np.ndarray:
    """A step in exposure, which may clip, with another gamma and cast; haze; or a camera's night mode."""
    gain, gamma = math.exp(random.uniform(-1, 0.7)), math.exp(random.gauss(0, 0.2))
    levels = gain * np.exp([random.gauss(0, 0.08) for _ in range(3)]) * _LEVELS**gamma
    if random.random() < 0.2:
        levels = levels * random.uniform(0.4, 0.7) + random.uniform(0.1, 0.4)
    crop = cv2.LUT(crop, (levels.clip(0, 1) * 255).round().astype(np.uint8))
    return _one_band(crop, np.full((1, 3), 1 / 3)) if random.random() < 0.08 else crop


def _thermal_response(random: Random) -> np.ndarray:
    """Brightness that has little to do with the eye's, often faint, and with hot as white or as black."""
    mix = np.array([random.gauss(0, 0.6) for _ in range(3)])
    mix = (mix - mix.mean() + 1 / 3) * random.uniform(0.4, 1.2) * random.choice([-1, 1])
    return np.array([[*mix, random.uniform(80, 150) - 114 * mix.sum()]])


def _one_band(crop: np.ndarray, response: np.ndarray) -> np.ndarray:
    return cv2.transform(crop, response.repeat(3, axis=0))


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
