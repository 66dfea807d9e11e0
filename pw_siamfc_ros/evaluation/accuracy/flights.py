"""Short runs under each flight condition."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.accuracy import conditions, other_scenes
from pw_siamfc_ros.evaluation.accuracy.conditions import CONDITIONS, GONE, PICKS, Excerpt
from pw_siamfc_ros.evaluation.runs import View
from pw_siamfc_ros.evaluation.starts import Start, four_starts
from pw_siamfc_ros.notices import warn
from pw_siamfc_ros.sources.frames import VideoFrame

FRAMES, SCORED_FROM, MIN_FRAMES, GONE_FRAMES = 90, 30, 36, 150


@dataclass(frozen=True)
class Flight:
    start: Start
    condition: str
    seed: tuple[int, int]
    other: Sequence | None = None  # takes the clip's place, from the first scored frame on
    backward: ClassVar[bool] = False

    @property
    def sequence(self) -> Sequence:
        return self.start.sequence

    @property
    def span(self) -> range:
        return self.start.span[: FRAMES if self.other is None else SCORED_FROM]

    @property
    def lead_in(self) -> np.ndarray:
        """The frames that are shown before the first scored one."""
        return self.sequence.without_damaged(np.array(self.span[:SCORED_FROM]))

    def describe(self) -> list[object]:
        code = map(Path, (__file__, conditions.__file__, other_scenes.__file__))
        return [*code, self.condition, self.seed, self.other]

    def script(self) -> Callable[[VideoFrame], Iterator[View]]:
        span, boxes, last_unscored = self.span, self.sequence.boxes, self.lead_in[-1]
        change, excerpt = CONDITIONS[self.condition], Excerpt(boxes[span], self.seed)

        def views(frame: VideoFrame) -> Iterator[View]:
            picture = change(excerpt, frame.number - span.start, frame.bgr, boxes[frame.number])
            yield View(frame.time_s, *picture, PICKS.get(self.condition, "exact"))
            if self.other is not None and frame.number == last_unscored:
                times_s = frame.time_s + np.arange(1, GONE_FRAMES + 1) / self.sequence.fps
                yield from other_scenes.views(self.other, times_s, like=frame)

        return views


def plan_flights(sequences: list[Sequence], names: Collection[str]) -> list[Flight]:
    """Forward from each sequence's first and middle visible frame, where enough frames follow."""
    if unknown := [name for name in names if name not in CONDITIONS]:
        raise ValueError(f"a condition must be one of {', '.join(CONDITIONS)}, not {unknown[0]!r}")
    if GONE in names and len(sequences) < 2:
        warn(f"the condition {GONE} is left out: it needs a second sequence, as the other scene")
    ordered, flights = sorted(sequences, key=lambda sequence: sequence.name), []
    for index, sequence in enumerate(ordered if names else ()):
        opposite = (index + len(ordered) // 2) % len(ordered)
        others = other_scenes.unrelated(sequence, ordered[opposite:] + ordered[:opposite]) if GONE in names else []
        starts = [start for start in four_starts(sequence) if not start.backward and len(start.span) >= MIN_FRAMES]
        flights += [
            Flight(start, name, (index, number), others[0] if name == GONE else None)
            for number, start in enumerate(starts)
            for name in dict.fromkeys(names)
            if name != GONE or others
        ]
    if set(names) - {GONE} and not flights:
        raise ValueError(f"the conditions need a sequence with {MIN_FRAMES} frames from its first visible one")
    return flights
