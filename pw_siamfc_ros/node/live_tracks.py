"""The tracker on a live stream of image messages. Needs no ROS."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from math import ceil
from typing import Any, NamedTuple

from pw_siamfc_ros.imaging.frame import have_one_shape
from pw_siamfc_ros.imaging.messages import CheckedImage, check_image
from pw_siamfc_ros.node.buffered_frame import BufferedFrame
from pw_siamfc_ros.node.frame_buffer import FrameBuffer
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.sources.clock import FrameClock, to_ns
from pw_siamfc_ros.tracking import Box, MultiTracker, Result


class Sought(NamedTuple):
    """A track's result, and the last frame that it was sought in."""

    result: Result
    header: Any
    size: tuple[int, int]
    time_s: float


class LiveTracks:
    """A ValueError changes nothing.

    `on_end` is told why the stream has broken off or a search has ended, and the ids of the tracks that this ends.
    """

    def __init__(self, tracker: MultiTracker, settings: NodeSettings, on_end: Callable[[str, list[int]], None]) -> None:
        self.tracker, self.settings, self._on_end = tracker, settings, on_end
        self.buffer, self._clock = FrameBuffer(), FrameClock()
        self.tracks: dict[int, Sought] = {}
        self._last_image: CheckedImage | None = None
        self._changed_s = 0.0

    @property
    def is_frozen(self) -> bool:
        """The picture has not changed for too long, since the last pick at the earliest."""
        newest = self.buffer.newest
        return bool(self.tracks and newest and 0 < self.settings.frozen_timeout_s < newest.time_s - self._changed_s)

    def unseen(self, silence_s: float = 0.0) -> dict[int, Sought]:
        """The tracks as they stand when no usable frame has followed their last."""
        now_s, tracks = silence_s + (self.buffer.newest.time_s if self.buffer.newest else 0.0), {}
        for track_id, sought in self.tracks.items():
            result = sought.result._replace(score=0.0, unseen_s=sought.result.unseen_s + now_s - sought.time_s)
            tracks[track_id] = sought._replace(result=result)
        return tracks

    def receive(self, message: Any, arrival_ns: int) -> BufferedFrame:
        image, last = check_image(message), self._last_image
        if last and image.size != last.size:
            image.read()  # a frame that does not decode must not end the tracks
        frame = BufferedFrame(message, image, self._clock.advance(to_ns(message.header.stamp), arrival_ns))
        if self._clock.restart:
            self._break_off(self._clock.restart)
        elif last and not have_one_shape(image.size, self._first_size if self.tracks else last.size):
            self._break_off("the image changed from {}x{} to {}x{}".format(*last.size, *image.size))
        if not (self.tracks and self.settings.frozen_timeout_s and last and image.shows_the_same_as(last)):
            self._changed_s = frame.time_s
        self._last_image = image
        self.buffer.add(frame)
        return frame

    def follow(self, frame: BufferedFrame, ids: Collection[int] | None = None) -> Iterator[tuple[int, Result]]:
        """One track at a time, the primary first. Those that the caller has no time for come first in the next."""
        if self.tracks and not self.is_frozen:
            for track_id, result in self.tracker.follow(frame.read(), frame.time_s, ids):
                self.tracks[track_id] = Sought(result, frame.header, frame.size, frame.time_s)
                yield track_id, result

    def end_hopeless(self) -> None:
        if hopeless := list(filter(self.tracker.has_given_up, self.tracks)):
            unseen_s = self.tracker.settings.give_up_s
            self._on_end(f"Gave up: the target was unseen for {unseen_s:g} s (see give_up_s)", hopeless)
            self.drop(hopeless)

    def start(self, box: Box, stamp_ns: int = 0, *, snap: bool = False, add: bool = False) -> tuple[int, Box]:
        """Starts on the frame with that stamp, and catches up to the newest. Gives the id and the adopted box."""
        first, *later = frames = self.buffer.since(stamp_ns)
        track_id = self.tracker.add(first.read(), box, first.time_s, snap=snap, alone=not add)
        if len(self.tracker.results) == 1:
            self.tracks, self._first_size = {}, first.size
        adopted, self._changed_s = self.tracker.results[track_id], frames[-1].time_s
        self.tracks[track_id] = Sought(adopted, first.header, first.size, first.time_s)
        stride = ceil(len(later) / self.settings.catch_up_frames) or 1
        for frame in reversed(later[::-stride]):
            with suppress(ValueError):  # one that does not decode
                dict(self.follow(frame, [track_id]))
        try:
            self.tracker.refuse_a_repeat(track_id)
        except ValueError:
            del self.tracks[track_id]
            raise
        return track_id, adopted.box

    def drop(self, ids: Collection[int]) -> None:
        for track_id in list(ids):
            self.tracker.drop(track_id)
            del self.tracks[track_id]

    def _break_off(self, reason: str) -> None:
        self._on_end(f"The stream broke off: {reason}", list(self.tracks))
        self.buffer = FrameBuffer()
        self.drop(self.tracks)
