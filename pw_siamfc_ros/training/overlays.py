"""What lies over the scene and is no part of it: burnt-in marks and text, and the aircraft's own propellers."""

from __future__ import annotations

import math
import string
from random import Random

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import Box

_MARKED, _PROPELLER = 0.13, 0.04  # shares of pairs
_SIDE, _MIDDLE = 128, (64, 64)  # of a sprite, which is BGRA with its colours multiplied by its opacity
_INKS = (255, 255, 255), (255, 255, 255), (255, 255, 255), (0, 255, 0), (0, 0, 255), (0, 255, 255), (0, 0, 0)
_CROSSES = cv2.MARKER_CROSS, cv2.MARKER_CROSS, cv2.MARKER_CROSS, cv2.MARKER_TILTED_CROSS, cv2.MARKER_SQUARE


def overlay_pair(template: np.ndarray, search: np.ndarray, box: Box, random: Random) -> None:
    """Mostly the same thing lies over the template's target and elsewhere in the search, where it matches best."""
    luck = random.random()
    if luck >= _MARKED + _PROPELLER:
        return
    marked, reach = luck < _MARKED, len(search) * 0.4
    sprite = _mark(random) if marked else _blade(random)
    zoom = math.exp(random.uniform(-0.2, 1.1)) * (1 if marked else 1.5)
    elsewhere = random.uniform(-reach, reach), random.uniform(-reach, reach)
    places = (template, (0.0, 0.0), 0.75), (search, box.centre if random.random() < 0.2 else elsewhere, 0.92)
    angle, spread = (0, 6) if marked else (random.uniform(0, 360), 30)
    for crop, (x, y), share in places:
        if random.random() < share:
            shift = x + random.gauss(0, spread), y + random.gauss(0, spread)
            _lay(crop, sprite, shift, zoom, angle if marked else angle + random.gauss(0, 20))


def overlay_pick(crop: np.ndarray, random: Random) -> None:
    """Operators aim with a crosshair, so it often lies where they tap."""
    if random.random() < _MARKED / 2:
        _lay(crop, _mark(random), (random.gauss(0, 12), random.gauss(0, 12)), math.exp(random.uniform(-0.7, 0.9)), 0)


def _mark(random: Random) -> np.ndarray:
    """A crosshair, a reticle, text or a line, as an on-screen display draws them."""
    sprite, shape = np.zeros((_SIDE, _SIDE, 4), np.uint8), random.random()
    size, thickness, cross = random.randint(16, 60), random.choice([1, 1, 2]), random.choice(_CROSSES)
    text = "".join(random.choices(string.ascii_uppercase + string.digits * 3 + " .:", k=random.randint(3, 9)))
    tilt = round(random.gauss(0, 15))
    outline = [((0, 0, 0, 255), thickness + 2)] if random.random() < 0.6 else []
    for ink, width in [*outline, ((*random.choice(_INKS), 255), thickness)]:
        if shape < 0.65:
            cv2.drawMarker(sprite, _MIDDLE, ink, cross, size, width)
            if shape < 0.12:
                cv2.circle(sprite, _MIDDLE, size // 3, ink, width, cv2.LINE_AA)
        elif shape < 0.87:
            cv2.putText(sprite, text, (64 - 6 * len(text), 70), cv2.FONT_HERSHEY_PLAIN, 1.1, ink, width, cv2.LINE_AA)
        else:
            cv2.line(sprite, (0, 64 - tilt), (_SIDE, 64 + tilt), ink, width, cv2.LINE_AA)
    if 0.5 < shape < 0.65:
        cv2.circle(sprite, _MIDDLE, size // 6, (0, 0, 0, 0), cv2.FILLED)  # open in the middle
    return sprite


def _blade(random: Random) -> np.ndarray:
    """Out of focus, and the wider it is smeared, the more shows through."""
    sprite, half_width = np.zeros((_SIDE, _SIDE, 4), np.uint8), random.randint(3, 14)
    opacity = min(random.uniform(3, 7) / half_width, 0.9)
    colour = (random.choice([15, 40, 70, 200]) * opacity,) * 3
    cv2.ellipse(sprite, _MIDDLE, (58, half_width), 0, 0, 360, (*colour, 255 * opacity), cv2.FILLED)
    return cv2.blur(sprite, (random.choice([3, 5, 7]),) * 2)


def _lay(crop: np.ndarray, sprite: np.ndarray, shift: tuple[float, float], zoom: float, degrees: float) -> None:
    warp = cv2.getRotationMatrix2D(_MIDDLE, degrees, zoom)
    warp[:, 2] = warp[:, 2] + np.add(shift, len(crop) / 2) - _MIDDLE
    layer = cv2.warpAffine(sprite, warp, crop.shape[:2])
    clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(layer, 3)), cv2.COLOR_GRAY2BGR)
    cv2.add(cv2.multiply(crop, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), crop)
