"""Frames whose packets are gone from a video file. They keep their numbers, so that later frames keep theirs."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

MOST_REORDERED = 16  # frames; the limit of H.264 and HEVC
_NEARBY_STEPS = 5  # on each side: a loss makes a few long steps, and a change of rate many
_MOST_LOST = 100_000  # frames in one gap; more is a wrong stamp


class Shortfall(NamedTuple):
    """What a file's header promises beyond its last packet, in the one unit or the other."""

    packets: int | None = None  # known where the header lists every packet
    ticks: float = 0.0


def find_shortfall(stream: Any, packets: np.ndarray) -> Shortfall:
    kind = stream.container.format.name
    if kind.startswith("mov"):
        missing = max(len(stream.index_entries) - len(packets), 0)
        return Shortfall(packets=missing if missing or stream.frames else None)  # a fragmented file has no list
    if kind == "avi":
        return Shortfall(ticks=stream.frames - 1 - np.fmax.reduce(packets["dts"], initial=0))
    if clock := re.fullmatch(r"(\d+):(\d+):(\d+\.\d+)", stream.metadata.get("DURATION", "")):  # Matroska's
        end_s = 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3])
        return Shortfall(
            ticks=end_s / stream.time_base - np.fmax.reduce(packets["pts"] + packets["duration"], initial=0)
        )
    return Shortfall()


def with_lost_frames(
    stamps: np.ndarray, places: np.ndarray, broken: np.ndarray, shortfall: Shortfall
) -> tuple[np.ndarray, np.ndarray]:
    """The stamps of all frames, and the numbers of the given ones.

    A pause counts as frames lost, at the rate around it, only beside a sign of damage: elsewhere the camera paused.
    """
    steps = np.diff(stamps)
    if not steps.any():
        return stamps, np.arange(len(stamps))
    usual = np.sort(steps[steps > 0])[np.count_nonzero(steps) // 2]
    usual = steps[np.abs(steps - usual) < usual / 2].mean()  # stamps are rounded, often to milliseconds
    nearby = np.median(sliding_window_view(np.pad(steps, _NEARBY_STEPS, "reflect"), 2 * _NEARBY_STEPS + 1), axis=1)
    expected = np.where((np.abs(nearby - usual) < usual / 4) | (nearby == 0), usual, nearby)
    step = expected[-1]
    is_cut = bool(shortfall.packets) or shortfall.ticks > 1.5 * max(step, steps[-1])

    breaks_before = np.cumsum(np.r_[0, broken, is_cut])
    lowest, highest = np.clip([places - MOST_REORDERED, places + MOST_REORDERED], 0, len(breaks_before) - 1)
    near_a_break = breaks_before[highest] > breaks_before[lowest]
    lost = np.rint(steps / expected).astype(int) - 1
    lost[~(near_a_break[:-1] | near_a_break[1:]) | (lost < 0) | (lost > _MOST_LOST)] = 0
    if shortfall.packets is not None:
        lost[np.cumsum(lost[::-1])[::-1] > shortfall.packets] = 0
    at_end = shortfall.packets - lost.sum() if shortfall.packets else round(shortfall.ticks / step) * is_cut

    numbers = np.r_[0, np.cumsum(lost + 1)]
    every = np.arange(numbers[-1] + 1 + (at_end if at_end <= _MOST_LOST else 0))
    return np.interp(every, numbers, stamps) + np.maximum(every - numbers[-1], 0) * step, numbers
