"""Clips with absences, look-alikes and a large change of size."""

import pytest

from pw_siamfc_ros.datasets.layouts import find_sequences
from pw_siamfc_ros.evaluation.metrics import accuracy
from pw_siamfc_ros.evaluation.runs import run_tracker
from pw_siamfc_ros.tracking import Tracker


@pytest.mark.parametrize("clip", ["uav123_person9", "uav123_group2_2", "uav123_car16_2"])
def test_the_target_is_kept_through_absence_and_look_alikes(aerial, clip):
    sequence = next(find_sequences(aerial / clip))
    run = run_tracker(Tracker(), sequence.frames(), sequence.boxes[0], sequence.fps)
    assert accuracy(run.boxes, sequence.boxes).precision > 0.85
