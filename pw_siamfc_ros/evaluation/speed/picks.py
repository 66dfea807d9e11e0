"""What a tap, a snap and further targets cost."""

from __future__ import annotations

from statistics import median
from timeit import repeat

import numpy as np

from pw_siamfc_ros.evaluation.runs import one_thread
from pw_siamfc_ros.evaluation.speed.benchmark import Ratio
from pw_siamfc_ros.evaluation.speed.timing import Clip, time_in_turn
from pw_siamfc_ros.simulation.mosaic import Mosaic
from pw_siamfc_ros.tracking import Box, MultiTracker, Result, Tracker

_FRAMES, _TARGETS = 60, 8


class _Several:
    """Looks like a tracker of the first box, and follows them all."""

    def __init__(self, model: str, boxes: list[Box]) -> None:
        self._tracker, self._boxes = MultiTracker(model), boxes

    def init(self, image: np.ndarray, _box: Box) -> None:
        for index, box in enumerate(self._boxes):
            self._tracker.add(image, box, alone=not index)

    def update(self, image: np.ndarray, *, time_s: float) -> Result:
        return self._tracker.update(image, time_s)[self._tracker.primary_id]


def time_picks(model: str, rounds: int) -> list[Ratio]:
    mosaic, tracker = Mosaic(1280, 720, _FRAMES), Tracker(model)
    boxes = mosaic.boxes(0)
    clip = Clip([mosaic.frame(index) for index in range(_FRAMES)], boxes[0], mosaic.fps)
    cases = {str(count): (_Several(model, boxes[:count]), clip) for count in (_TARGETS, 1)}
    several, one = (float(timing.updates_ms.mean()) for timing in time_in_turn(cases, rounds).values())
    with one_thread():
        plain, tap, snap = (
            1000 * median(repeat(start, number=1, repeat=3 * rounds))
            for start in (
                lambda: tracker.init(clip.frames[0], clip.box),
                lambda: tracker.init_at(clip.frames[0], clip.box.centre),
                lambda: tracker.init(clip.frames[0], clip.box, snap=True),
            )
        )
    return [
        Ratio(f"{_TARGETS} targets, the mean", several, "one", one),
        Ratio("a start from a tap", tap, "from a box", plain),
        Ratio("a start that snaps", snap, "from a box", plain),
    ]
