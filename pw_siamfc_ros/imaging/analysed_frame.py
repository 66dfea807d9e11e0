"""All that is computed once for a frame, whatever the number of tracks that read it."""

from __future__ import annotations

from typing import Protocol

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.camera_motion import THUMBNAIL_SIZE, CameraMotion, find_flow, find_jump
from pw_siamfc_ros.imaging.frame import Frame
from pw_siamfc_ros.imaging.overview import Overview

_HISTORY = 6  # frames; a camera's automatic exposure takes several
_LAYOUT_SHARE = 0.2  # of a change of light; a layout that changes more shows other things, and not another light
_NEGATIVE_RATIO = 8  # a true negative fits many times better once it is turned back

History = tuple[Overview, ...]  # of the last few frames since the light changed, the newest last


class Limits(Protocol):
    """Of an ordinary change from one frame to the next."""

    @property
    def light_step_share(self) -> float: ...

    @property
    def flow_grey_levels(self) -> float: ...

    @property
    def jump_correlation(self) -> float: ...


class AnalysedFrame:
    """A frame, with its thumbnail and what the camera has done since the last one. No track changes it."""

    def __init__(self, frame: Frame, before: History = ()) -> None:
        self.frame, self.camera, self._before = frame, CameraMotion(), before
        self.thumbnail = frame.sample(Box(0, 0, frame.width, frame.height), THUMBNAIL_SIZE)
        self.overview = Overview(self.thumbnail, is_inverted=before[-1].is_inverted if before else False)
        self.relit_from: Overview | None = None  # an earlier frame's, if the light has changed quickly since
        self.is_cut = False  # the picture does not continue the last one: another scene, or snow

    @property
    def history(self) -> History:
        """What the next frame is analysed against."""
        return (self.overview,) if self.relit_from else (*self._before[1 - _HISTORY :], self.overview)

    @classmethod
    def after(cls, before: History, frame: Frame, limits: Limits) -> AnalysedFrame:
        """Tries the cheapest account of the change first: flow, then a jump, then a thermal camera's other polarity."""
        analysed, last = cls(frame, before), before[-1]
        overview, step = analysed.overview, (frame.width / THUMBNAIL_SIZE[0], frame.height / THUMBNAIL_SIZE[1])
        for earlier in (before[0], last):
            light_change = min(overview.light.change_from(earlier.light), 1)
            is_step = light_change > limits.light_step_share
            if is_step and overview.change_from(earlier) < light_change * _LAYOUT_SHARE:
                analysed.relit_from = earlier
        analysed.camera, error = find_flow(last.grey, overview.grey, step)
        if error < limits.flow_grey_levels / 2:  # over plain ground, even a jump leaves little error
            return analysed
        jump, correlation = find_jump(last.grey, overview.grey, step)
        if correlation > limits.jump_correlation and jump.is_jump:
            analysed.camera, analysed.relit_from = jump, None  # it shows other things, in the same light
        elif error > limits.flow_grey_levels:
            analysed.camera, negative = CameraMotion(), Overview(analysed.thumbnail, is_inverted=not last.is_inverted)
            if negative.change_from(last) * _NEGATIVE_RATIO < overview.change_from(last):
                analysed.overview, analysed.relit_from = negative, last
            else:
                analysed.is_cut = correlation <= limits.jump_correlation
        return analysed
