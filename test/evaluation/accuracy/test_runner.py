from functools import partial

import cv2

from pw_siamfc_ros.evaluation.accuracy.runner import run_trials
from pw_siamfc_ros.evaluation.starts import four_starts
from pw_siamfc_ros.tracking import Box, Result, State


class ThreadCounter:
    """A contender whose score is the number of OpenCV's threads."""

    def build(self):
        return self

    def fingerprint(self):
        return "threads"

    def init(self, image, box):
        pass

    def update(self, image, *, time_s):
        return Result(Box(0, 0, 1, 1), cv2.getNumThreads(), State.TRACKING, 0.0)


def test_a_single_job_rounds_as_a_worker_does_and_leaves_opencv_as_it_was(numbered_sequence, tmp_path, request):
    request.addfinalizer(partial(cv2.setNumThreads, cv2.getNumThreads()))
    cv2.setNumThreads(3)
    counter, start = ThreadCounter(), four_starts(numbered_sequence("a", range(3)))[0]
    outcomes = run_trials({counter: [start]}, tmp_path / "runs", jobs=1)
    assert (outcomes[counter][start].run.scores.max(), cv2.getNumThreads()) == (1, 3)
