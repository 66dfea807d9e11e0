"""How much of a frame's time the targets besides the primary may take. Needs no ROS."""

from __future__ import annotations

from collections import deque
from statistics import median

_BUSY_SHARE = 0.6  # of a frame's period; the rest is for publishing, buffering and receiving the next
_LONGEST_WAIT_S = 0.5  # then one more target has its turn, whatever it costs


class Pace:
    """A turn's cost is known only afterwards, so the next frames pay for one that ran over."""

    def __init__(self) -> None:
        self._periods_s = deque([1 / 30], maxlen=15)
        self._last_frame_s = self._last_turn_s = self._budget_s = self._overrun_s = 0.0

    def note_frame(self, time_s: float) -> None:
        if time_s > self._last_frame_s:
            self._periods_s.append(time_s - self._last_frame_s)
        self._budget_s = _BUSY_SHARE * median(self._periods_s) - self._overrun_s
        self._last_frame_s, self._overrun_s = time_s, 0.0

    def allows_a_turn(self, received_s: float, now_s: float) -> bool:
        """Call it after every turn, the last one too."""
        self._overrun_s = min(max(now_s - received_s - self._budget_s, 0), _LONGEST_WAIT_S)
        if self._overrun_s and now_s - self._last_turn_s < _LONGEST_WAIT_S:
            return False
        self._last_turn_s = now_s
        return True
