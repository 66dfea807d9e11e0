"""What a video link does to a crop."""

from __future__ import annotations

from random import Random

import cv2
import numpy as np

_NOISY, _BLOCKY, _SNOW, _WRECKED = 0.05, 0.02, 0.012, 0.008  # shares of pairs


def transmit_pair(template: np.ndarray, search: np.ndarray, random: Random) -> tuple[np.ndarray, np.ndarray, bool]:
    """Both crops as received, and whether the search still shows its scene."""
    shares = _NOISY, _BLOCKY, _SNOW, _WRECKED
    harm = random.choices(["noisy", "blocky", "snow", "wrecked", None], [*shares, 1 - sum(shares)])[0]
    if harm is None:
        return template, search, True
    noise, grain_px = np.random.default_rng(random.getrandbits(32)), random.uniform(1, 4)
    if harm == "noisy":
        strength = random.uniform(5, 20)
        template, search = (_add_noise(crop, strength, grain_px, noise) for crop in (template, search))
    elif harm == "snow":
        search = _add_noise(np.full_like(search, random.randint(70, 160)), random.uniform(30, 90), grain_px, noise)
    else:
        search = _lose_blocks(search, random.uniform(0.05, 0.25) if harm == "blocky" else 1, noise)
    return template, search, harm in ("noisy", "blocky")


def _add_noise(crop: np.ndarray, strength: float, grain_px: float, noise: np.random.Generator) -> np.ndarray:
    """Grain, and lines that differ in brightness."""
    side = round(len(crop) / grain_px)
    grain = noise.standard_normal((side, side), np.float32) + noise.standard_normal((side, 1), np.float32) / 3
    layer = cv2.cvtColor(cv2.resize(grain * strength, crop.shape[:2]), cv2.COLOR_GRAY2BGR)
    return cv2.add(crop, layer, dtype=cv2.CV_8U)


def _lose_blocks(crop: np.ndarray, share: float, noise: np.random.Generator) -> np.ndarray:
    """A decoder fills lost blocks by smearing the row above them downwards, often in false colours."""
    damaged, block = crop.copy(), int(noise.integers(12, 33))
    for row, column in np.argwhere(noise.random((len(crop) // block + 1,) * 2) < share) * block:
        above = damaged[max(row - 1, 0), column : column + block]
        damaged[row : row + block, column : column + block] = (above + noise.normal(0, 10, 3)).clip(0, 255)
    return damaged
