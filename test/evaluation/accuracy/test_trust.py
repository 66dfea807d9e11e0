import numpy as np
import pytest

from pw_siamfc_ros.evaluation.accuracy.trust import trust
from pw_siamfc_ros.evaluation.runs import Run

TARGET, BESIDE, FAR, ABSENT = [0, 0, 10, 10], [8, 0, 10, 10], [50, 50, 10, 10], [np.nan] * 4


def test_figures_of_a_run_worked_by_hand():
    frames = [
        (TARGET, TARGET, 1.0, True),  # the given box does not count
        (TARGET, TARGET, 1.0, True),
        (TARGET, BESIDE, 0.9, True),
        (TARGET, FAR, 0.95, True),
        (ABSENT, TARGET, 0.95, True),
        (TARGET, TARGET, 0.25, False),
        (ABSENT, FAR, 0.25, False),
    ]
    truth, *columns = map(np.array, zip(*frames, strict=True))
    figures = trust([Run(*columns)], [truth])
    assert (figures.wrong_while_tracking, figures.tracking_while_visible) == (2 / 4, 3 / 4)
    np.testing.assert_allclose(figures.calibration, [(0.2, 0.3, 2, 0.25, 0.5), (0.9, 1, 4, 0.95, 0.25)])
    assert figures.calibration_error == pytest.approx((2 * 0.25 + 4 * 0.7) / 6)


def test_no_score_and_no_tracking_give_no_figure():
    boxes = np.array([TARGET, TARGET], float)
    assert trust([Run(boxes, np.array([1, np.nan]), np.array([True, False]))], [boxes]) == (None, 0, None, [])
