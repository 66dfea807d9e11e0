"""One track, with all that it keeps from one frame to the next."""

from __future__ import annotations

from collections.abc import Sequence

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.imaging.camera_motion import CameraMotion
from pw_siamfc_ros.tracking.patience import Patience
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.rivals import Rival
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.track import Track

_ASSUMED_STEP_S = 1 / 30


class Target:
    def __init__(self, track: Track, first: AnalysedFrame, time_s: float, result: Result) -> None:
        self._track, self._patience = track, Patience()
        self.history, self.time_s, self.result = first.history, time_s, result

    @property
    def has_given_up(self) -> bool:
        return self._patience.has_run_out

    def as_rival(self, time_s: float, camera: CameraMotion) -> Rival:
        return self._track.as_rival(self._step_s(time_s), camera)

    def update(self, analysed: AnalysedFrame, time_s: float, settings: Settings, rivals: Sequence[Rival]) -> None:
        step_s = self._step_s(time_s)
        result = self._track.update(analysed, step_s, settings, rivals)
        self._patience.note(result.state, 0.0 if analysed.is_cut else step_s, settings.give_up_s)
        self.result = result._replace(score=0.0, state=State.LOST) if self.has_given_up else result
        self.history, self.time_s = analysed.history, time_s

    def wait(self, time_s: float) -> None:
        """In place of `update`, once it has given up."""
        self.result, self.time_s = self.result._replace(unseen_s=self.result.unseen_s + self._step_s(time_s)), time_s

    def _step_s(self, time_s: float) -> float:
        return time_s - self.time_s if time_s > self.time_s else _ASSUMED_STEP_S
