"""The timer, against a clock that only the trackers under test advance."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from pw_siamfc_ros.evaluation.speed import timing
from pw_siamfc_ros.evaluation.speed.timing import WARM_UP_UPDATES, Clip, Timing, load_clip, time_in_turn, time_models
from pw_siamfc_ros.tracking import Box, Result, State, Tracker

BOX = Box(0, 0, 4, 4)
CLIP = Clip(list(range(7)), BOX, fps=10)  # a frame is its number


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now_s=0.0, calls=[])
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: clock.now_s))
    return clock


class Scripted:
    """Takes `ms` times the frame's number for an update, a second to start, and a second more while it is cold."""

    def __init__(self, clock, ms, states=None):
        self.clock, self.ms, self.states, self.updates = clock, ms, states or {}, 0

    def init(self, image, box):
        self.clock.now_s += 1
        self.clock.calls.append((self.ms, image, box))

    def update(self, image, *, time_s):
        assert (time_s, cv2.getNumThreads()) == (image / CLIP.fps, 1)
        self.updates += 1
        self.clock.now_s += self.ms * image / 1000 + (self.updates <= WARM_UP_UPDATES)
        return Result(BOX, 1.0, self.states.get(image, State.TRACKING), 0.0)


@pytest.fixture
def three_threads():
    before = cv2.getNumThreads()
    cv2.setNumThreads(3)
    yield
    cv2.setNumThreads(before)


def test_every_warm_update_is_timed_and_nothing_else(clock):
    timings = time_in_turn({"quick": (Scripted(clock, 2), CLIP), "slow": (Scripted(clock, 5), CLIP)}, rounds=2)
    assert timings["quick"].updates_ms == pytest.approx([2, 4, 6, 8, 10, 12] * 2)
    assert timings["slow"].updates_ms == pytest.approx([5, 10, 15, 20, 25, 30] * 2)


def test_trackers_take_turns_and_start_afresh(clock):
    time_in_turn({"quick": (Scripted(clock, 2), CLIP), "slow": (Scripted(clock, 5), CLIP)}, rounds=3)
    assert clock.calls == [(2, 0, BOX), (5, 0, BOX)] * (1 + 3)


def test_coasting_and_lost_updates_count_as_unseen(clock):
    tracker = Scripted(clock, 1, {2: State.COASTING, 3: State.LOST})
    assert time_in_turn({"ours": (tracker, CLIP)}, rounds=2)["ours"].unseen == pytest.approx(2 / 6)


@pytest.mark.usefixtures("three_threads")
def test_opencv_gets_its_threads_back_even_after_an_error(clock):
    time_in_turn({"ours": (Scripted(clock, 1), CLIP)}, rounds=1)
    with pytest.raises(ValueError, match="image"):
        time_in_turn({"ours": (Tracker(), CLIP._replace(frames=[np.zeros(0)]))}, rounds=1)
    assert cv2.getNumThreads() == 3


def test_a_stall_shows_in_the_99th_percentile_and_not_in_the_median():
    stalled = Timing(np.array([*range(100), 5000.0]), unseen=0)
    assert (stalled.median_ms, stalled.p99_ms) == pytest.approx((50, 99))


def test_each_model_gets_its_own_median(clock, monkeypatch):
    update = Tracker.update

    def charged(tracker, image, time_s):
        clock.now_s += {"default": 0.003, "fast": 0.002}[tracker.settings.model] * round(30 * time_s) ** 2
        return update(tracker, image, time_s)

    monkeypatch.setattr(Tracker, "update", charged)
    assert time_models(["default", "fast", "default"], updates=3, rounds=1) == pytest.approx([12, 8, 12])


def test_a_short_video_is_played_back_and_forth(numbered_sequence):
    clip = load_clip(numbered_sequence("clip", range(3)).video, BOX, updates=6)
    assert [frame[0, 0, 0] for frame in clip.frames] == [0, 1, 2, 1, 0, 1, 2]
    assert (clip.box, clip.fps) == (BOX, 10)


def test_a_long_video_is_cut_to_fit_in_memory(numbered_sequence, monkeypatch):
    monkeypatch.setattr(timing, "CLIP_BYTES", 4 * 8 * 8 * 3)
    clip = load_clip(numbered_sequence("clip", range(20)).video, BOX, updates=7)
    assert [frame[0, 0, 0] for frame in clip.frames] == [0, 1, 2, 3, 2, 1, 0, 1]
