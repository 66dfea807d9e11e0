import numpy as np
import pytest
from got10k.experiments import ExperimentUAV123
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.evaluation.metrics import accuracy, delivery, mean_accuracy, overlaps, uav123_accuracy

BOX = st.tuples(st.floats(-99, 99), st.floats(-99, 99), st.floats(0.1, 99), st.floats(0.1, 99))


class ToolkitDataset(list):
    @property
    def seq_names(self):
        return [str(index) for index in range(len(self))]


def test_agrees_with_the_got10k_toolkit(tmp_path):
    random, dataset, ours = np.random.default_rng(0), ToolkitDataset(), []
    (tmp_path / "tracker").mkdir()
    for index, length in enumerate((30, 200, 77)):
        truth = random.uniform(10, 90, (length, 4)).round()
        # Whole pixels, so that some frames fall exactly on a threshold.
        boxes = np.abs(truth + random.normal(0, 5 + 5 * index, truth.shape).round())
        boxes[0], truth[5:12] = truth[0], np.nan
        np.savetxt(tmp_path / "tracker" / f"{index}.txt", boxes, delimiter=",")
        dataset.append((None, truth))
        ours.append(accuracy(boxes, truth))
    # Its constructor insists on the real data set, and its plots on an old matplotlib.
    experiment = ExperimentUAV123.__new__(ExperimentUAV123)
    folders = {"result_dir": tmp_path, "report_dir": tmp_path}
    vars(experiment).update(folders, dataset=dataset, nbins_iou=21, nbins_ce=51, plot_curves=lambda names: None)
    theirs, overall = experiment.report(["tracker"])["tracker"]["overall"], mean_accuracy(ours)
    assert (overall.precision, overall.auc) == pytest.approx((theirs["precision_score"], theirs["success_score"]))
    assert overall.precision_curve == pytest.approx(theirs["precision_curve"])
    assert overall.success_curve == pytest.approx(theirs["success_curve"])


def test_absent_frames_are_dropped_and_perfect_boxes_score_20_of_21():
    boxes = np.tile([100.1, 100.2, 32.3, 32.7], (10, 1))
    truth = boxes.copy()
    truth[[3, 4]] = np.nan
    scored = accuracy(boxes, truth)
    assert (scored.precision, scored.auc) == pytest.approx((1, 20 / 21))


def test_a_missing_box_is_a_miss():
    truth = np.array([[0.0, 0, 9, 9]] * 2)
    scored = accuracy(np.array([truth[0], [np.nan] * 4]), truth)
    assert (scored.precision, scored.auc) == pytest.approx((0.5, 10 / 21))


@given(BOX, BOX)
def test_overlap_is_a_symmetric_share(one, other):
    there, back = overlaps(np.array([one, other]), np.array([other, one]))
    assert 0 <= there <= 1
    assert there == pytest.approx(back)


def test_uav123s_own_toolkit_counts_absent_frames():
    truth = np.tile([100.0, 100, 32, 32], (10, 1))
    boxes = truth.copy()
    truth[[3, 4]], truth[5, 0] = np.nan, 0  # to that toolkit, a box at the very edge is absent too
    boxes[[3, 4, 5, 6], :2] = 300
    boxes[[1, 7]] = np.nan  # these take the box before: a hit, and a miss
    scored = uav123_accuracy(boxes, truth)
    assert (scored.precision, scored.auc) == pytest.approx((0.8, 0.5 * 20 / 21))


def test_delivered_and_wrong_of_a_run_worked_by_hand():
    widths = [3, 2.9, 1, 0.9, 10, 0.5, 10, 10]  # inside a true box of 10 by 10, so a tenth of each is its overlap
    boxes, truth = np.array([[0, 0, width, 10] for width in widths]), np.tile([0.0, 0, 10, 10], (8, 1))
    truth[6:] = np.nan
    flags = delivery(boxes, np.array([1, 1, 1, 1, 0, 0, 1, 0], bool), truth)
    assert flags["delivered"].tolist() == [1, 0, 0, 0, 0, 0]
    assert flags["wrong"].tolist() == [0, 0, 0, 1, 0, 0, 1, 0]
