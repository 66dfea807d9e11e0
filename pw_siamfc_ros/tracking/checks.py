"""What the tracker refuses, and why."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.colour_histogram import patch_region
from pw_siamfc_ros.imaging.frame import ArrayFrame, Frame

MIN_SIDE_PX = 2.0
MAX_ASPECT = 20.0
_MIN_CONTRAST = 4  # grey levels


def as_frame(image: np.ndarray | Frame) -> Frame:
    if not isinstance(image, np.ndarray):
        if not hasattr(image, "sample"):
            raise ValueError(f"an image must be a BGR or grey array, not {type(image).__name__}")
        return image
    if image.dtype not in (np.uint8, np.uint16) or image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(f"an image must be BGR or grey, of 8 or 16 bits, not {image.dtype} of shape {image.shape}")
    if not image.size:
        raise ValueError(f"the image is empty: its shape is {image.shape}")
    return ArrayFrame(image)


def as_box(values: Iterable[float]) -> Box:
    try:
        return Box(*map(float, values))
    except (TypeError, ValueError):
        raise ValueError(f"a box is four numbers, x, y, width and height, not {values!r}") from None


def as_tap(values: Iterable[float]) -> Box:
    """A box of no size."""
    try:
        x, y = map(float, values)
    except (TypeError, ValueError):
        raise ValueError(f"a point is two numbers, x and y, not {values!r}") from None
    return Box(x, y, 0.0, 0.0)


def trackable_part(given: Box, frame: Frame) -> Box:
    """The part of a user's box that lies in the frame, if that can be tracked."""
    shown = f"the box ({', '.join(f'{value:g}' for value in given)})"
    if not all(map(math.isfinite, given)):
        raise ValueError(f"{shown} is not finite")
    if min(given.width, given.height) <= 0:
        raise ValueError(f"{shown} is empty: its width and height must be above 0")
    whole = Box(0.0, 0.0, frame.width, frame.height)
    box = given.intersection(whole)
    if not box.area:
        raise ValueError(f"{shown} lies outside the {frame.width}x{frame.height} image")
    shorter, longer = sorted((box.width, box.height))
    if shorter < MIN_SIDE_PX:
        raise ValueError(f"{shown} is too small: each side needs {MIN_SIDE_PX:g} px or more inside the image")
    if longer > shorter * MAX_ASPECT:
        raise ValueError(f"{shown} is too thin: its sides may differ by a factor of {MAX_ASPECT:g} at most")
    # An object of one colour shows by its outline, so look a little past the box.
    pixels = frame.sample(patch_region(box).intersection(whole), (64, 64))
    if np.ptp(pixels, axis=(0, 1)).max() < _MIN_CONTRAST:
        raise ValueError(f"{shown} and its surroundings are of one colour: there is nothing to track")
    return box
