import numpy as np

from pw_siamfc_ros.evaluation.metrics import accuracy
from pw_siamfc_ros.evaluation.runs import run_tracker, run_trackers
from pw_siamfc_ros.tracking import Tracker


def test_trackers_side_by_side_or_reused_give_the_boxes_of_a_fresh_one(small_scene):
    tracker, truth = Tracker(), small_scene.boxes[70:]
    alone = run_tracker(tracker, small_scene.frames(70), truth[0], 30)
    assert accuracy(alone.boxes, truth).precision == 1
    for run in run_trackers([tracker, Tracker()], small_scene.frames(70), truth[0], 30):
        np.testing.assert_array_equal(run.boxes, alone.boxes)


def test_a_refused_start_is_scored_as_a_miss(small_scene):
    truth = np.tile([5000.0, 0, 9, 9], (4, 1))
    run = run_tracker(Tracker(), small_scene.frames(86), truth[0], 30)
    assert run.refused
    assert accuracy(run.boxes, truth).precision == 1 / 4
