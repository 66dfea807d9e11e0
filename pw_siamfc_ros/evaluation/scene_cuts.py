"""Show another scene for a second, then the clip again: does the tracker let go, and does it come back?"""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.metrics import ON_TARGET_OVERLAP, overlaps, share
from pw_siamfc_ros.evaluation.runs import Run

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
        """Frames of the other scene, and frames allowed for the return."""
        return _one_second(self.sequence)

    @property
    def indices(self) -> np.ndarray:
        back = self.at if self.paused else self.at + self.length
        return np.r_[self.first : self.at, [ELSEWHERE] * self.length, back : back + self.length]

    @property
    def truth(self) -> np.ndarray:
        return np.where(self.indices[:, None] == ELSEWHERE, np.nan, self.sequence.boxes[self.indices])

    @property
    def sources(self) -> tuple[Sequence, ...]:
        return self.sequence, self.other

    def frames(self) -> Iterator[np.ndarray]:
        own, others = self.sequence.frames(self.first), chain.from_iterable(map(Sequence.frames, repeat(self.other)))
        for frame in islice(own, self.at - self.first):
            yield frame
        for other in islice(others, self.length):
            yield cv2.resize(other, frame.shape[1::-1])
        hidden = 0 if self.paused else self.length
        yield from islice(own, hidden, hidden + self.length)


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
            earliest, other = max(0, at - round(MAX_LEAD_S * _one_second(sequence))), chooser.choice(others)
            first = earliest + int(sequence.visible[earliest:].argmax())
            cuts += [Cut(sequence, other, first, at, paused) for paused in (False, True)]
    return cuts


def cut_figures(cuts: Iterable[Cut], runs: Iterable[Run]) -> CutFigures:
    left: list[bool] = []
    returned: dict[bool, list[bool]] = {False: [], True: []}
    for cut, run in zip(cuts, runs, strict=True):
        found = run.tracking & (overlaps(run.boxes, cut.truth) >= ON_TARGET_OVERLAP)
        returned[cut.paused].append(bool(found[-cut.length :].any()))
        if not cut.paused:
            during = run.tracking[cut.indices == ELSEWHERE]
            left.append(not during[:LEAVE_WITHIN_FRAMES].all())
    return CutFigures(len(left), share(left), share(returned[False]), share(returned[True]))


def _cut_frames(sequence: Sequence) -> list[int]:
    """Spread over the frames with a visible target from the shortest lead until the end of the return."""
    second, visible = _one_second(sequence), sequence.visible
    lead = max(1, round(MIN_LEAD_S * second))
    usable = [at for at in range(lead, len(sequence) - 2 * second + 1) if visible[at - lead : at + 2 * second].all()]
    count = min(CUTS_PER_CLIP, -(-len(usable) // second))
    return [usable[int((index + 0.5) * len(usable) / count)] for index in range(count)]


def _one_second(sequence: Sequence) -> int:
    return max(1, round(sequence.fps))


def _flight(sequence: Sequence) -> str:
    return re.sub(r"_\d+$", "", sequence.name)
