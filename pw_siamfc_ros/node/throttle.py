"""Warnings that a fault on every frame cannot turn into a flood."""

from __future__ import annotations

import re
import time
from collections.abc import Callable

PERIOD_S = 5.0
MOST_KINDS = 10


class Throttle:
    """Passes each kind of text once a period. rclpy throttles by line of code, so one fault would hide another."""

    def __init__(self, log: Callable[[str], object], now_s: Callable[[], float] = time.monotonic) -> None:
        self._log, self._now_s = log, now_s
        self._passed_s: dict[str, float] = {}

    def __call__(self, text: str) -> None:
        now_s, kind = self._now_s(), re.sub(r"\d+", "", text)
        self._passed_s = {old: at_s for old, at_s in self._passed_s.items() if now_s - at_s < PERIOD_S}
        if kind not in self._passed_s and len(self._passed_s) < MOST_KINDS:
            self._passed_s[kind] = now_s
            self._log(text)
