"""Figures that remember each sequence's part in them, so that two trackers can be compared sequence by sequence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

CONFIDENCE, RESAMPLES = 0.95, 10_000
MIN_SEQUENCES = 5  # with fewer, chance alone often puts all on one side


@dataclass
class Share:
    """The mean of values from 0 to 1, pooled over sequences."""

    totals: dict[str, tuple[float, int]] = field(default_factory=dict)  # each sequence's sum and count

    def add(self, sequence: str, values: Sequence[float] | np.ndarray) -> None:
        if len(values):
            total, count = self.totals.get(sequence, (0.0, 0))
            self.totals[sequence] = total + float(np.sum(values)), count + len(values)

    @property
    def count(self) -> int:
        return sum(count for _, count in self.totals.values())

    @property
    def value(self) -> float | None:
        return sum(total for total, _ in self.totals.values()) / self.count if self.totals else None

    def of(self, sequence: str) -> float | None:
        total, count = self.totals.get(sequence, (0.0, 0))
        return total / count if count else None


class Difference(NamedTuple):
    value: float
    low: float | None = None  # the ends of the confidence interval, where there are enough sequences for one
    high: float | None = None


def differences(shares: dict[str, Share], baseline: dict[str, Share]) -> dict[str, Difference]:
    """Of each figure that both have."""
    shared = (name for name, share in shares.items() if share.totals and name in baseline)
    return {name: difference(shares[name], baseline[name]) for name in shared}


def difference(share: Share, baseline: Share) -> Difference:
    """A paired percentile bootstrap. It draws whole sequences, because the runs of one succeed and fail together."""
    names = sorted(share.totals)
    (totals, counts), (baseline_totals, _) = (np.array([one.totals[n] for n in names]).T for one in (share, baseline))
    gains = totals - baseline_totals  # both were scored on the same frames
    value = float(gains.sum() / counts.sum())
    if len(names) < MIN_SEQUENCES:
        return Difference(value)
    draws, tail = _draws(len(names)), (1 - CONFIDENCE) / 2
    return Difference(value, *np.quantile((draws @ gains) / (draws @ counts), [tail, 1 - tail]).tolist())


@lru_cache(maxsize=1)
def _draws(count: int) -> np.ndarray:
    """How often each resample holds each sequence."""
    return np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float)
