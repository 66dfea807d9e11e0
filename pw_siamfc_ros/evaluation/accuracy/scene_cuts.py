"""Show another scene for a second, then the clip again: does the tracker let go, and does it come back?"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.accuracy import other_scenes
from pw_siamfc_ros.evaluation.accuracy.shares import Share
from pw_siamfc_ros.evaluation.accuracy.trials import Outcome
from pw_siamfc_ros.evaluation.metrics import ON_TARGET_OVERLAP, overlaps
from pw_siamfc_ros.evaluation.runs import View
from pw_siamfc_ros.sources.frames import VideoFrame

CUTS_PER_CLIP = 4
MIN_LEAD_S, MAX_LEAD_S = 0.5, 2.0  # tracked before the cut
LEAVE_WITHIN_FRAMES = 5


@dataclass(frozen=True)
class Cut:
    sequence: Sequence
    other: Sequence
    first: int  # the frame that the tracker starts on
    at: int  # the first frame that the other scene replaces
    paused: bool  # the clip resumes where it was cut; otherwise its time runs on, as behind an obstacle
    backward: ClassVar[bool] = False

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
    def span(self) -> range:
        return range(self.first, self.comeback.stop)

    @property
    def is_whole(self) -> bool:
        """A cut with a damaged frame is not scored."""
        return self.sequence.damaged.isdisjoint([*range(self.first, self.at), *self.comeback])

    def describe(self) -> list[object]:
        return [Path(__file__), Path(other_scenes.__file__), self.other, self.at, self.paused]

    def script(self) -> Callable[[VideoFrame], Iterator[View]]:
        times_s, comeback = self.sequence.video.times_s, self.comeback
        delay_s = float(times_s[self.at + self.length] - times_s[self.at]) if self.paused else 0.0

        def views(frame: VideoFrame) -> Iterator[View]:
            box = self.sequence.boxes[frame.number]
            if frame.number < self.at:
                yield View(frame.time_s, frame.pixels, box)
            if frame.number == self.at - 1:
                yield from other_scenes.views(self.other, times_s[self.at :][: self.length], like=frame)
            if frame.number in comeback:
                yield View(frame.time_s + delay_s, frame.pixels, box)

        return views


def plan_cuts(sequences: list[Sequence]) -> list[Cut]:
    """Each cut twice: blocked and paused. One sequence alone has no other scene, and so no cuts."""
    cuts = []
    for sequence in sequences if len(sequences) > 1 else ():
        others, chooser = other_scenes.unrelated(sequence, sequences), random.Random(sequence.name)
        for at in _cut_frames(sequence):
            earliest = max(0, at - round(MAX_LEAD_S * _frames_in_a_second(sequence, at)))
            other = chooser.choice(others)
            first = earliest + int(sequence.visible[earliest:].argmax())
            cuts += [Cut(sequence, other, first, at, paused) for paused in (False, True)]
    return cuts


def cut_shares(outcomes: dict[Cut, Outcome]) -> dict[str, Share]:
    """Of cuts: left TRACKING within LEAVE_WITHIN_FRAMES; was TRACKING and on target within a second of the return."""
    shares = {name: Share() for name in ("left", "returned", "returned_paused")}
    for cut, (run, truth) in outcomes.items():
        if not cut.is_whole:
            continue
        found = run.tracking & (overlaps(run.boxes, truth) >= ON_TARGET_OVERLAP)
        returned = found[-len(cut.comeback) :].any()
        shares["returned_paused" if cut.paused else "returned"].add(cut.sequence.name, [returned])
        if not cut.paused:
            during = run.tracking[cut.at - cut.first :][: cut.length]
            shares["left"].add(cut.sequence.name, [not during[:LEAVE_WITHIN_FRAMES].all()])
    return shares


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
