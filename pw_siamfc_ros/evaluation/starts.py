"""Where runs start, and which way they go."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence

ONE_PASS = "first-forward"


@dataclass(frozen=True)
class Start:
    sequence: Sequence
    name: str
    first: int
    backward: bool

    @property
    def indices(self) -> np.ndarray:
        """The sequence's frames, in the order shown."""
        return np.arange(self.first, -1, -1) if self.backward else np.arange(self.first, len(self.sequence))

    @property
    def truth(self) -> np.ndarray:
        return self.sequence.boxes[self.indices]

    @property
    def sources(self) -> tuple[Sequence, ...]:
        return (self.sequence,)

    def frames(self) -> Iterator[np.ndarray]:
        return self.sequence.frames_backward(self.first) if self.backward else self.sequence.frames(self.first)


def four_starts(sequence: Sequence) -> list[Start]:
    """The first of them alone is the field's one-pass evaluation."""
    visible = np.flatnonzero(sequence.visible).tolist()
    if not visible:
        raise ValueError(f"the target of {sequence.name} is absent in every frame")
    middle = visible[len(visible) // 2]
    return [
        Start(sequence, ONE_PASS, visible[0], backward=False),
        Start(sequence, "last-backward", visible[-1], backward=True),
        Start(sequence, "middle-forward", middle, backward=False),
        Start(sequence, "middle-backward", middle, backward=True),
    ]
