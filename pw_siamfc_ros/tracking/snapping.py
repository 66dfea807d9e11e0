"""From a tap or a rough box to the object's own box: many looks by the snapper, and a vote among its guesses."""

from __future__ import annotations

import math

import cv2
import numpy as np

from pw_siamfc_ros.imaging.box import SAME_OVERLAP, Box
from pw_siamfc_ros.imaging.frame import Frame, crop_frame
from pw_siamfc_ros.imaging.levels import LevelledFrame, Levels
from pw_siamfc_ros.inference.snapper import Guess, Snapper
from pw_siamfc_ros.tracking.checks import trackable_part
from pw_siamfc_ros.tracking.tuning import SnapTuning

_CLOSEST_PX, _SCALES = 24, 12  # from a crop of this side to one that holds the frame
_ZOOMS = 0.64, 0.8, 1.0, 1.25, 1.56  # of a rough box
_BLUR_PX = 7.0
_LEVELS_SIZE = (48, 48)


def snap_box(snapper: Snapper, frame: Frame, given: Box, tuning: SnapTuning) -> Box:
    """A box of no size is a tap. A box that fits already, or holds nothing that the snapper knows, stays as it is."""
    whole = Box(0, 0, frame.width, frame.height)
    if not (given.width or given.height):
        return _box_at(snapper, frame, given, tuning).intersection(whole)
    rough = trackable_part(given, frame)
    hints = [Box.around(*rough.centre, rough.width * zoom, rough.height * zoom) for zoom in _ZOOMS]
    regions = [snapper.geometry.region(hint, snapper.geometry.search_size) for hint in hints]
    score, found = _vote([each for pair in zip(regions, hints, strict=True) for each in _look(snapper, frame, *pair)])
    found = _with_margin(found).intersection(whole)
    return found if score > tuning.least_support_score and 0 < found.overlap(rough) < tuning.fitting_share else given


def _box_at(snapper: Snapper, frame: Frame, tap: Box, tuning: SnapTuning) -> Box:
    """A point says nothing of size, so every size is tried."""
    shown = f"the point ({tap.x:g}, {tap.y:g})"
    if not Box(0, 0, frame.width, frame.height).holds(tap.x, tap.y):
        raise ValueError(f"{shown} lies outside the {frame.width}x{frame.height} image")
    sides = np.geomspace(_CLOSEST_PX, 1.3 * max(frame.width, frame.height), _SCALES).tolist()
    regions = (Box.around(tap.x, tap.y, side, side) for side in sides)
    score, found = _vote([each for region in regions for each in _look(snapper, frame, region, tap)])
    if score < tuning.least_support_score:
        raise ValueError(f"there is only background at {shown}, such as sky or water: tap on an object, or give a box")
    return _with_margin(found)


def _with_margin(box: Box) -> Box:
    """A speck's outline is a blur that lies partly outside it. A large box hardly grows."""
    return Box.around(*box.centre, math.hypot(box.width, _BLUR_PX), math.hypot(box.height, _BLUR_PX))


def _look(snapper: Snapper, frame: Frame, region: Box, hint: Box) -> list[Guess]:
    pixels = frame.sample(region.intersection(Box(0, 0, frame.width, frame.height)), _LEVELS_SIZE)
    levels = Levels.of(pixels)
    fill = cv2.mean(levels.to_8_bits(pixels))[:3]
    crop = crop_frame(LevelledFrame(frame, levels), region, snapper.geometry.search_size, fill)
    return snapper.guess(crop, region, hint)


def _vote(guesses: list[Guess]) -> Guess:
    """The mean box of the guesses that agree best, and their weight. Squares, as even background scores a third."""
    groups = ([each for each in guesses if each.box.overlap(one.box) > SAME_OVERLAP] or [one] for one in guesses)
    scores, boxes = zip(*max(groups, key=lambda group: sum(each.score**2 for each in group)), strict=True)
    weights = np.square(scores) + 1e-9
    return Guess(float(weights.sum()), Box(*np.average(boxes, 0, weights).tolist()))
