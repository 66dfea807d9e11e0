"""Show another scene for a second, then the clip again: does the tracker let go, and does it come back?"""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.metrics import ON_TARGET_OVERLAP, overlaps, share
from pw_siamfc_ros.evaluation.runs import Run
from pw_siamfc_ros.sources.frames import FrameIterator, VideoFrame

CUTS_PER_CLIP = 4
MIN_LEAD_S, MAX_LEAD_S = 0.5, 2.0  # tracked before the cut
LEAVE_WITHIN_FRAMES = 5
ELSEWHERE = -1


@dataclass(frozen=True)
class Cut:
    sequence: Sequence
    other: Sequence
    first: int  # the frame that the tracker starts on
    at: int  # the first frame that the other scene replaces
    paused: bool  # the clip resumes where it was cut; otherwise its time runs on, as behind an obstacle

    @property
    def name(self) -> str:
        return f"cut-{self.at}-{'paused' if self.paused else 'blocked'}"

    @property
    def length(self) -> int:
        """Frames of the other scene."""
        return _frames_in_a_second(self.sequence, self.at)

    @property
    def comeback(self) -> range:
        """The frames allowed for the return."""
        back = self.at if self.paused else self.at + self.length
        return range(back, back + _frames_in_a_second(self.sequence, back))

    @property
    def indices(self) -> np.ndarray:
        return self.sequence.without_damaged(np.r_[self.first : self.at, [ELSEWHERE] * self.length, self.comeback])

    @property
    def is_whole(self) -> bool:
        """A cut with a damaged frame is not scored."""
        return len(self.indices) == self.at - self.first + self.length + len(self.comeback)

    @property
    def truth(self) -> np.ndarray:
        return np.where(self.indices[:, None] == ELSEWHERE, np.nan, self.sequence.boxes[self.indices])

    @property
    def sources(self) -> tuple[Sequence, ...]:
        return self.sequence, self.other

    def frames(self) -> FrameIterator:
        return FrameIterator(self._shots())

    def _shots(self) -> Iterator[VideoFrame]:
        times_s, comeback, size = self.sequence.video.times_s, self.comeback, None
        own = self.sequence.numbered(self.first, comeback.stop)
        while (video_frame := next(own, None)) and video_frame.number < self.at:
            size = video_frame.pixels.shape[1::-1]
            yield video_frame
        size = size or self.sequence.video.size
        for time_s, other in zip(times_s[self.at :][: self.length], _over_and_over(self.other), strict=False):
            yield VideoFrame(ELSEWHERE, float(time_s), cv2.resize(other, size))
        delay_s = float(times_s[self.at + self.length] - times_s[self.at]) if self.paused else 0.0
        for back in chain([video_frame] if video_frame else [], own):
            if back.number in comeback:
                yield back._replace(time_s=back.time_s + delay_s)


class CutFigures(NamedTuple):
    cuts: int
    left: float | None  # the share of cuts in which it left TRACKING within LEAVE_WITHIN_FRAMES
    returned: float | None  # TRACKING and on target within a second, when the clip's time ran on
    returned_paused: float | None  # the same, when the clip resumed where it was cut


def plan_cuts(sequences: list[Sequence]) -> list[Cut]:
    """Each cut twice: blocked and paused. One sequence alone has no other scene, and so no cuts."""
    cuts = []
    for sequence in sequences if len(sequences) > 1 else ():
        others = [other for other in sequences if other is not sequence]
        # Parts of one flight, such as car1_1 and car1_2, show the same target.
        others = [other for other in others if _flight(other) != _flight(sequence)] or others
        chooser = random.Random(sequence.name)
        for at in _cut_frames(sequence):
            earliest = max(0, at - round(MAX_LEAD_S * _frames_in_a_second(sequence, at)))
            other = chooser.choice(others)
            first = earliest + int(sequence.visible[earliest:].argmax())
            cuts += [Cut(sequence, other, first, at, paused) for paused in (False, True)]
    return cuts


def cut_figures(cuts: Iterable[Cut], runs: Iterable[Run]) -> CutFigures:
    left: list[bool] = []
    returned: dict[bool, list[bool]] = {False: [], True: []}
    for cut, run in zip(cuts, runs, strict=True):
        if not cut.is_whole:
            continue
        found = run.tracking & (overlaps(run.boxes, cut.truth) >= ON_TARGET_OVERLAP)
        returned[cut.paused].append(bool(found[-len(cut.comeback) :].any()))
        if not cut.paused:
            during = run.tracking[cut.indices == ELSEWHERE]
            left.append(not during[:LEAVE_WITHIN_FRAMES].all())
    return CutFigures(len(left), share(left), share(returned[False]), share(returned[True]))


def _cut_frames(sequence: Sequence) -> list[int]:
    """Spread over the frames with a visible target from the shortest lead until the end of the return."""
    visible, usable = sequence.visible, []
    for at in range(1, len(sequence)):
        second = _frames_in_a_second(sequence, at)
        lead, back = max(1, round(MIN_LEAD_S * second)), at + second
        end = back + _frames_in_a_second(sequence, min(back, len(sequence) - 1))
        if lead <= at and end <= len(sequence) and visible[at - lead : end].all():
            usable.append(at)
    count = min(CUTS_PER_CLIP, -(-len(usable) // max(1, round(sequence.fps))))
    return [usable[int((index + 0.5) * len(usable) / count)] for index in range(count)]


def _frames_in_a_second(sequence: Sequence, start: int) -> int:
    """At the rate of the second that begins with frame `start`, or of as much of it as there is."""
    times_s = sequence.video.times_s
    end = min(int(np.searchsorted(times_s, times_s[start] + 1)), len(times_s) - 1)
    span_s = times_s[end] - times_s[start]
    return max(1, round(round((end - start) / span_s if span_s else sequence.fps, 6)))


def _over_and_over(sequence: Sequence) -> Iterator[np.ndarray]:
    while len(sequence.damaged) < len(sequence):
        yield from FrameIterator(sequence.numbered())
    raise ValueError(f"every frame of {sequence.name} is damaged")


def _flight(sequence: Sequence) -> str:
    return re.sub(r"_\d+$", "", sequence.name)
