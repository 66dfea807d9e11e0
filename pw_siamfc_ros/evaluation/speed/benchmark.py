"""The benchmark: our models beside peers, and the cases that could slow an update down."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from pw_siamfc_ros.evaluation.baselines.peers import Peer
from pw_siamfc_ros.evaluation.own_model import OwnModel
from pw_siamfc_ros.evaluation.settings import BenchmarkSettings
from pw_siamfc_ros.evaluation.speed.timing import Clip, Timing, scene_clip, time_in_turn
from pw_siamfc_ros.inference.engines import usable_engines
from pw_siamfc_ros.simulation.landscape import paint_landscape
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.tracking import Tracker

SCENE_FRAMES = 16  # as many 4K frames as a clip holds, so that all sizes play the same motion


class Ratio(NamedTuple):
    what: str
    ms: float
    baseline: str
    baseline_ms: float

    @property
    def ratio(self) -> float:
        return self.ms / self.baseline_ms


def time_updates(
    models: list[OwnModel], peers: list[Peer], clip: Clip, settings: BenchmarkSettings
) -> dict[str, Timing]:
    """Each model on each installed engine, and each peer."""
    trackers = {peer.name: peer.build() for peer in peers}
    for model in models:
        for engine in usable_engines("auto"):
            tracker = replace(model, settings=replace(model.settings, engine=engine)).build()
            trackers[f"{model.name} on {tracker.engine}"] = tracker
    return time_in_turn({name: (tracker, clip) for name, tracker in trackers.items()}, settings.rounds)


def time_hard_cases(models: list[OwnModel], clip: Clip, settings: BenchmarkSettings) -> list[Ratio]:
    trackers, ratios = {model.name: model.build() for model in models}, []
    for name, tracker in trackers.items():
        usual, interrupted = _time_pair(tracker, clip, _with_target_gone(clip), settings)
        what = f"{name}: 99th percentile, {interrupted.unseen:.0%} of frames unseen"
        ratios.append(Ratio(what, interrupted.p99_ms, "median on the plain clip", usual.median_ms))
    for hard, easy, *shapes in (
        ("4K", "480p", (3840, 2160, None), (854, 480, None)),
        ("600 px target", "20 px target", (1920, 1080, 600), (1920, 1080, 20)),
    ):
        clips = [scene_clip(Scene(w, h, SCENE_FRAMES, vehicle_px=side), settings.frames) for w, h, side in shapes]
        for name, tracker in trackers.items():
            slow, quick = _time_pair(tracker, clips[0], clips[1], settings)
            ratios.append(Ratio(f"{name}: {hard}", slow.median_ms, easy, quick.median_ms))
        del clips  # before the next pair is drawn
    return ratios


def time_against_eager(model: str, checkpoint: Path, clip: Clip, settings: BenchmarkSettings) -> Ratio:
    from pw_siamfc_ros.evaluation.baselines.eager import EagerNetwork

    tracker, short = Tracker(model=model), clip._replace(frames=clip.frames[:21])
    timings = time_in_turn({"exported": (tracker, short), "eager": (EagerNetwork(checkpoint), short)}, settings.rounds)
    exported, eager = (timing.median_ms for timing in timings.values())
    what = f"{model} on {tracker.engine} ({1000 / exported:.0f} FPS)"
    return Ratio(what, exported, "its network alone in PyTorch eager", eager)


def _time_pair(tracker: Tracker, one: Clip, other: Clip, settings: BenchmarkSettings) -> list[Timing]:
    return list(time_in_turn({"one": (tracker, one), "other": (tracker, other)}, settings.rounds).values())


def _with_target_gone(clip: Clip) -> Clip:
    """The clip, with as many frames again of empty farmland in its middle."""
    land, (height, width) = paint_landscape(np.random.default_rng(1)), clip.frames[0].shape[:2]
    views = [cv2.resize(land[600:1320, left : left + 1280], (width, height)) for left in (300, 304, 308, 304)]
    middle, gone = len(clip.frames) // 2, [views[index % len(views)] for index in range(len(clip.frames))]
    return clip._replace(frames=clip.frames[:middle] + gone + clip.frames[middle:])
