"""Where runs start, and which way they go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.runs import View
from pw_siamfc_ros.sources.frames import FrameIterator, VideoFrame

ONE_PASS = "first-forward"
STRETCHES = 22  # between the starts of `many_starts`; even, so that the middle is one


@dataclass(frozen=True)
class Start:
    sequence: Sequence
    name: str
    share: float  # how far through the frames with a visible target it lies, from 0 to 1
    backward: bool

    @property
    def first(self) -> int:
        """Where that frame is damaged, the one as far through the sound frames."""
        visible = np.flatnonzero(self.sequence.visible)
        if not len(sound := self.sequence.without_damaged(visible)):
            raise ValueError(f"every frame that shows the target of {self.sequence.name} is damaged")
        planned, instead = (int(among[min(int(self.share * len(among)), len(among) - 1)]) for among in (visible, sound))
        return instead if planned in self.sequence.damaged else planned

    @property
    def span(self) -> range:
        return range(self.first + 1) if self.backward else range(self.first, len(self.sequence))

    @property
    def indices(self) -> np.ndarray:
        """The sequence's frames, in the order shown. Damaged ones are left out, once reading has met any."""
        return self.sequence.without_damaged(np.array(self.span)[:: -1 if self.backward else 1])

    @property
    def truth(self) -> np.ndarray:
        return self.sequence.boxes[self.indices]

    def describe(self) -> list[object]:
        return [Path(__file__)]

    def script(self) -> Callable[[VideoFrame], list[View]]:
        return lambda frame: [View(frame.time_s, frame.pixels, self.sequence.boxes[frame.number])]

    def frames(self) -> FrameIterator:
        """Reads the first at once, so that `truth[0]` is its box even if the planned one is damaged."""
        planned = self.first
        numbered = self.sequence.numbered_backward(planned) if self.backward else self.sequence.numbered(planned)
        opening = list(islice(numbered, 1))
        return FrameIterator(chain(opening, numbered)) if self.first == planned else self.frames()


def four_starts(sequence: Sequence) -> list[Start]:
    """The first of them alone is the field's one-pass evaluation."""
    if not sequence.visible.any():
        raise ValueError(f"the target of {sequence.name} is absent in every frame")
    return [
        Start(sequence, ONE_PASS, 0, backward=False),
        Start(sequence, "last-backward", 1, backward=True),
        Start(sequence, "middle-forward", 0.5, backward=False),
        Start(sequence, "middle-backward", 0.5, backward=True),
    ]


def many_starts(sequence: Sequence) -> list[Start]:
    """The four, and others evenly between them. Each runs to the farther end, so that none is short and easy."""
    between = (step for step in range(1, STRETCHES) if 2 * step != STRETCHES)
    return four_starts(sequence) + [
        Start(sequence, f"{step}-of-{STRETCHES}", step / STRETCHES, backward=2 * step > STRETCHES) for step in between
    ]


def starts_of(protocol: str, sequence: Sequence) -> list[Start]:
    return many_starts(sequence)[: {"one-pass": 1, "four-starts": 4, "many-starts": None}[protocol]]
