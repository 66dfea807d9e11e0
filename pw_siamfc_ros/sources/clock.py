"""From a camera's stamps to the tracker's time."""

from __future__ import annotations

from collections import deque
from itertools import pairwise
from typing import Any, NamedTuple

NS_PER_S = 10**9
ANOTHER_CLOCK_S = 3600  # no delay and no gap is this long, so the clock was set, or is not ours
_SLACK_NS = NS_PER_S  # that a stamp may run ahead of its arrival
_LASTING_FRAMES, _LASTING_NS = 5, NS_PER_S // 2  # either makes a jump a lasting one


def to_ns(stamp: Any) -> int:
    return stamp.sec * NS_PER_S + stamp.nanosec


def format_stamp(stamp_ns: int) -> str:
    return f"{stamp_ns // NS_PER_S}.{stamp_ns % NS_PER_S:09d}"


class _Moment(NamedTuple):
    stamp_ns: int
    arrival_ns: int
    elapsed_ns: int = 0


class FrameClock:
    """Seconds since the first frame, which never go back: by stamp, or by arrival where stamps are zero or stuck.

    `restart` describes the jump after a frame whose stamps have gone back for good, as when a bag loops.
    """

    def __init__(self) -> None:
        self.restart: str | None = None
        self._last: _Moment | None = None
        self._stamped: deque[_Moment] = deque(maxlen=_LASTING_FRAMES)  # the latest frames with new stamps
        self._strays: list[_Moment] = []  # in a row, and in order among themselves

    def advance(self, stamp_ns: int, arrival_ns: int) -> float:
        """Raises ValueError for a frame whose stamp is out of line, until enough frames have followed it."""
        elapsed_ns = self._last.elapsed_ns + max(arrival_ns - self._last.arrival_ns, 0) if self._last else 0
        anchor, self.restart = self._stamped[-1] if self._stamped else None, None
        is_new = stamp_ns != 0 and (anchor is None or stamp_ns != anchor.stamp_ns)
        if is_new and anchor and self._last:
            moment, step_ns = _Moment(stamp_ns, arrival_ns), stamp_ns - anchor.stamp_ns
            is_stray = not self._is_in_line(moment, anchor)
            if is_stray:
                self._wait_for_more(moment, anchor)
            if step_ns > 0 and not (is_stray and step_ns > ANOTHER_CLOCK_S * NS_PER_S):
                elapsed_ns = max(anchor.elapsed_ns + step_ns, self._last.elapsed_ns)
            elif step_ns < 0:
                self._go_back(anchor)
        self._last, self._strays = _Moment(stamp_ns, arrival_ns, elapsed_ns), []
        if is_new:
            self._stamped.append(self._last)
        return elapsed_ns / NS_PER_S

    def _is_in_line(self, moment: _Moment, earlier: _Moment) -> bool:
        # A recording may be played faster than it was made, so its usual step is allowed for too.
        usual_ns = min((one.stamp_ns - before.stamp_ns for before, one in pairwise(self._stamped)), default=0)
        longest_ns = max(moment.arrival_ns - earlier.arrival_ns, usual_ns) + max(_SLACK_NS, usual_ns)
        return 0 < moment.stamp_ns - earlier.stamp_ns <= longest_ns

    def _wait_for_more(self, stray: _Moment, anchor: _Moment) -> None:
        before = self._strays[-1].stamp_ns if self._strays else stray.stamp_ns
        follows = before <= stray.stamp_ns and not before < anchor.stamp_ns < stray.stamp_ns
        self._strays = [*self._strays, stray] if follows else [stray]
        first = self._strays[0]
        lasted_ns = min(stray.stamp_ns - first.stamp_ns, stray.arrival_ns - first.arrival_ns)
        if len(self._strays) < _LASTING_FRAMES and lasted_ns < _LASTING_NS:
            side = "before" if stray.stamp_ns < anchor.stamp_ns else "too far after"
            stamp, last = format_stamp(stray.stamp_ns), format_stamp(anchor.stamp_ns)
            raise ValueError(f"its stamp, {stamp}, lies {side} the last frame's, {last}")

    def _go_back(self, anchor: _Moment) -> None:
        # Stamps that take up from a recent one show only that the frames since then were stamped too far ahead.
        first = self._strays[0]
        if not any(self._is_in_line(first, recent) for recent in self._stamped):
            self.restart = f"stamps jumped back from {format_stamp(anchor.stamp_ns)} to {format_stamp(first.stamp_ns)}"
        self._stamped.clear()
