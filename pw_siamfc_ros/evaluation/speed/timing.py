"""Times trackers in turn, so that a machine's changes of speed fall on all of them alike."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pw_siamfc_ros.evaluation.runs import AnyTracker, one_thread
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.sources.frames import Video
from pw_siamfc_ros.tracking import Box, State, Tracker

CLIP_BYTES = 400 * 2**20
WARM_UP_UPDATES = 3


class Clip(NamedTuple):
    """Decoded frames, with the target's box in the first."""

    frames: list[np.ndarray]
    box: Box
    fps: float


class Timing(NamedTuple):
    updates_ms: np.ndarray
    unseen: float  # the share of updates that were not TRACKING

    @property
    def median_ms(self) -> float:
        return float(np.median(self.updates_ms))

    @property
    def p99_ms(self) -> float:
        return float(np.percentile(self.updates_ms, 99))


def load_clip(video: Video, box: Box, updates: int) -> Clip:
    """As much of the video as fits in CLIP_BYTES, played back and forth for `updates` frames after the first."""
    frames: list[np.ndarray] = []
    for frame in islice(video, updates + 1):
        frames.append(frame)
        if len(frames) * frame.nbytes >= CLIP_BYTES:
            break
    if not frames:
        raise ValueError("the video has no frames")
    return Clip(list(islice(cycle(frames + frames[-2:0:-1]), updates + 1)), box, video.fps)


def scene_clip(scene: Scene, updates: int) -> Clip:
    return load_clip(scene, scene.box(0), updates)


def time_in_turn(cases: Mapping[str, tuple[AnyTracker, Clip]], rounds: int) -> dict[str, Timing]:
    """In each round, each tracker starts afresh and plays its whole clip, with OpenCV on one thread."""
    samples: dict[str, list[tuple[float, bool]]] = {name: [] for name in cases}
    with one_thread():
        for tracker, clip in cases.values():
            _time_updates(tracker, clip._replace(frames=clip.frames[: WARM_UP_UPDATES + 1]))
        for _ in range(rounds):
            for name, (tracker, clip) in cases.items():
                samples[name] += _time_updates(tracker, clip)
    columns = {name: np.array(of_case).T for name, of_case in samples.items()}
    return {name: Timing(times_ms, float(unseen.mean())) for name, (times_ms, unseen) in columns.items()}


def time_models(models: Iterable[str | Path], *, updates: int = 100, rounds: int = 5) -> list[float]:
    """Each model's median update in milliseconds, on the synthetic scene at 720p."""
    clip = scene_clip(Scene(), updates)
    cases = {str(index): (Tracker(model=str(model)), clip) for index, model in enumerate(models)}
    return [timing.median_ms for timing in time_in_turn(cases, rounds).values()]


def _time_updates(tracker: AnyTracker, clip: Clip) -> list[tuple[float, bool]]:
    tracker.init(clip.frames[0], clip.box)
    samples = []
    for index, frame in enumerate(clip.frames[1:], start=1):
        began = time.perf_counter()
        result = tracker.update(frame, time_s=index / clip.fps)
        samples.append((1000 * (time.perf_counter() - began), result.state is not State.TRACKING))
    return samples
