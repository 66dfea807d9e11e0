"""Pairs pictures with the tracker's statuses, which may come before or after them. Needs no ROS."""

from __future__ import annotations

from collections import deque
from typing import Any

from pw_siamfc_ros.sources.clock import to_ns

LONGEST_WAIT_S, MOST_PICTURES = 0.3, 10  # for a status; each picture is a whole frame of memory
MOST_STATUSES = 600  # a slow link brings a picture seconds after its status


class PictureQueue:
    def __init__(self) -> None:
        self._pictures: deque[tuple[float, Any]] = deque(maxlen=MOST_PICTURES)
        self._statuses: dict[int, Any] = {}

    @property
    def newest(self) -> Any:
        return self._pictures[-1][1] if self._pictures else None

    def add_picture(self, image: Any, now_s: float) -> None:
        self._pictures.append((now_s, image))

    def add_status(self, status: Any) -> None:
        self._statuses[to_ns(status.header.stamp)] = status
        if len(self._statuses) > MOST_STATUSES:
            del self._statuses[next(iter(self._statuses))]

    def to_show(self, now_s: float) -> tuple[Any, Any]:
        """The newest fresh picture that has a status, with it; or else the newest picture, and None."""
        while len(self._pictures) > 1 and now_s - self._pictures[0][0] > LONGEST_WAIT_S:
            self._pictures.popleft()
        pairs = ((image, self._statuses.get(to_ns(image.header.stamp))) for _, image in reversed(self._pictures))
        return next((pair for pair in pairs if pair[1]), (self.newest, None))
