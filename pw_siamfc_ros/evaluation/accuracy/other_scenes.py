"""Footage that does not show the target."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

import cv2
import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.runs import View
from pw_siamfc_ros.sources.frames import VideoFrame

ABSENT = np.full(4, np.nan)
FRAMES = 90


def unrelated(sequence: Sequence, among: list[Sequence]) -> list[Sequence]:
    """Parts of one flight, such as car1_1 and car1_2, show the same target, so they serve only as a last resort."""
    others = [other for other in among if other is not sequence]
    return [other for other in others if _flight(other) != _flight(sequence)] or others


def views(other: Sequence, times_s: Iterable[float], like: VideoFrame) -> Iterator[View]:
    """One for each time: the opening of `other`, played back and forth, at the size of `like`."""
    for time_s, frame in zip(times_s, _back_and_forth(other), strict=False):
        yield View(float(time_s), cv2.resize(frame.bgr, like.pixels.shape[1::-1]), ABSENT)


def _back_and_forth(sequence: Sequence) -> Iterator[VideoFrame]:
    first, last = int(sequence.visible.argmax()), None
    while True:
        for last in islice(sequence.numbered(first), FRAMES):
            yield last
        if last is None:
            raise ValueError(f"every frame that shows the target of {sequence.name} is damaged")
        yield from takewhile(lambda frame: frame.number >= first, sequence.numbered_backward(last.number))


def _flight(sequence: Sequence) -> str:
    return re.sub(r"_\d+$", "", sequence.name)
