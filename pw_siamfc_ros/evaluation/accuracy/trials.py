"""What the starts of a protocol, the scene cuts and the flight conditions have in common."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.baselines.peers import Peer
from pw_siamfc_ros.evaluation.own_model import OwnModel
from pw_siamfc_ros.evaluation.runs import Run, View
from pw_siamfc_ros.sources.frames import VideoFrame

Contender: TypeAlias = OwnModel | Peer


class Trial(Protocol):
    """One run's views, made from a stretch of one sequence. It does not read that itself, so trials share frames."""

    @property
    def sequence(self) -> Sequence: ...

    @property
    def span(self) -> range:
        """The frames that it needs, in rising order."""

    @property
    def backward(self) -> bool: ...

    def describe(self) -> list[object]:
        """All else that its views depend on: code as paths, other sequences, and plain values."""

    def script(self) -> Callable[[VideoFrame], Iterable[View]]:
        """For one run. It is given each sound frame of the span in turn, and must not change their pixels."""


class Outcome(NamedTuple):
    run: Run
    truth: np.ndarray  # each view's box
