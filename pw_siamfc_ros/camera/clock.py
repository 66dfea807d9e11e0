"""From a camera's stamps to the tracker's time."""

from __future__ import annotations

from typing import Any

NS_PER_S = 10**9


def to_ns(stamp: Any) -> int:
    return stamp.sec * NS_PER_S + stamp.nanosec


def format_stamp(stamp_ns: int) -> str:
    return f"{stamp_ns // NS_PER_S}.{stamp_ns % NS_PER_S:09d}"


class FrameClock:
    """Seconds since the first frame, which never go back: by stamp, or by arrival where stamps are zero or stuck."""

    def __init__(self) -> None:
        self._elapsed_ns = self._stamp_ns = 0
        self._arrival_ns: int | None = None

    def advance(self, stamp_ns: int, arrival_ns: int) -> float:
        if 0 < self._stamp_ns < stamp_ns:
            self._elapsed_ns += stamp_ns - self._stamp_ns
        elif self._arrival_ns is not None:
            self._elapsed_ns += max(arrival_ns - self._arrival_ns, 0)
        self._stamp_ns, self._arrival_ns = stamp_ns, arrival_ns
        return self._elapsed_ns / NS_PER_S
