import numpy as np
import pytest

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.accuracy.evaluate import evaluate
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import Cut
from pw_siamfc_ros.evaluation.metrics import accuracy
from pw_siamfc_ros.evaluation.own_model import own_models
from pw_siamfc_ros.evaluation.runs import run_tracker
from pw_siamfc_ros.evaluation.settings import EvaluationSettings
from pw_siamfc_ros.evaluation.starts import four_starts
from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.tracking import Box, Result, Settings, State
from videos import TWO_RATES_S, encode, number_of, spoil_packet

BOXES = np.array([[10.0 * number, 0, 4, 4] for number in range(40)])


class Reader:
    """A tracker that reads the true box off the frame, and notes the times."""

    def init(self, image, box):
        assert box == tuple(BOXES[number_of(image)])
        self.times_s = [0]

    def update(self, image, *, time_s):
        self.times_s.append(time_s)
        return Result(Box(*BOXES[number_of(image)]), 1.0, State.TRACKING, 0.0)


@pytest.mark.parametrize("spoilt", [None, 0, 14, 20, 35])
@pytest.mark.parametrize("which", range(4))
def test_each_start_shows_sound_frames_with_their_labels_and_times(tmp_path, spoilt, which):
    path, lost = encode(tmp_path / "a.mp4", tuning="bframes=0"), set()
    if spoilt is not None:
        path, lost = spoil_packet(path, spoilt), set(range(spoilt, spoilt // 10 * 10 + 10))
    sequence, tracker = Sequence("a", open_video(path), BOXES), Reader()
    start = four_starts(sequence)[which]
    run = run_tracker(tracker, start.frames(), start.truth[0], sequence.fps)
    assert accuracy(run.boxes, start.truth).precision_curve[0] == 1
    assert set(start.indices) == set(range(start.first + 1) if start.backward else range(start.first, 40)) - lost
    assert tracker.times_s == pytest.approx(abs(np.array(TWO_RATES_S)[start.indices] - TWO_RATES_S[start.first]))


@pytest.mark.parametrize("paused", [False, True])
def test_a_cut_lasts_a_second_at_the_rate_of_its_place(tmp_path, views_of, paused):
    sequence = Sequence("a", open_video(encode(tmp_path / "a.mp4")), BOXES)
    times_s = np.array([view.time_s for view in views_of(Cut(sequence, sequence, 22, 24, paused))])
    assert times_s - times_s[0] == pytest.approx([0, 0.5, 1, 1.5, 2, 2.5])


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_rest_is_scored_and_a_second_call_gives_the_same(tmp_path, easy_scene, capsys, jobs):
    pictures, times_s = [easy_scene.frame(index) for index in range(40)], np.arange(40) / 10
    paths = [encode(tmp_path / f"{name}.mp4", times_s, pictures, tuning="bframes=0") for name in "ab"]
    spoil_packet(paths[0], 17)

    def score():
        sequences = [Sequence(path.stem, open_video(path), easy_scene.boxes[:40]) for path in paths]
        models = own_models(["fast"], Settings())
        return evaluate(sequences, models, tmp_path / "out", EvaluationSettings(jobs=jobs), conditions=["clean"])[
            "fast"
        ]

    figures = score()
    assert figures.by_protocol["four-starts"]["a"].precision == 1
    assert figures.share("clean", "delivered").totals == {"a": (10, 10), "b": (10, 10)}
    boxes = np.loadtxt(tmp_path / "out" / "results" / "fast" / "a.txt", delimiter=",")
    assert np.flatnonzero(np.isnan(boxes[:, 0])).tolist() == [17, 18, 19]
    stored = {path: path.stat().st_ino for path in (tmp_path / "out" / "runs").rglob("*.npy")}
    assert score().trust == figures.trust
    assert all(path.stat().st_ino == inode for path, inode in stored.items())
    assert (
        capsys.readouterr().err.splitlines() == ["warning: skipped frames 17 to 19 of a, which cannot be decoded"] * 2
    )
