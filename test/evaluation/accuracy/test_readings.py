import weakref

import numpy as np
import pytest

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.accuracy.flights import plan_flights
from pw_siamfc_ros.evaluation.accuracy.readings import plan_readings, run_reading
from pw_siamfc_ros.evaluation.baselines.peers import Peer
from pw_siamfc_ros.evaluation.own_model import OwnModel
from pw_siamfc_ros.evaluation.runs import run_tracker
from pw_siamfc_ros.evaluation.starts import four_starts, many_starts
from pw_siamfc_ros.sources.frames import Video
from pw_siamfc_ros.tracking import Settings

OURS = OwnModel("default", Settings())


class Watched(Video):
    """Counts the frames that it makes, and the most that were alive at once."""

    def __init__(self, scene, frame_count):
        self.pictures = [scene.frame(index) for index in range(frame_count)]
        self.fps, self.frame_count, self.made, self.most_alive = scene.fps, frame_count, [], 0

    def read(self, start=0):
        for picture in self.pictures[start:]:
            self.made.append(weakref.ref(pixels := picture.copy()))
            self.most_alive = max(self.most_alive, sum(one() is not None for one in self.made))
            yield pixels


def run_all(trials, contender):
    trackers, readings = {contender: contender.build()}, plan_readings({trial: [contender] for trial in trials})
    return {trial: outcome for one in readings for (_, trial), outcome in run_reading(one, trackers).items()}


@pytest.mark.parametrize("contender", [OURS, Peer("kcf")])
def test_runs_that_share_frames_and_a_model_equal_runs_on_their_own(small_scene, contender):
    clip = Sequence("a", Watched(small_scene, 40), small_scene.boxes[:40])
    outcomes = run_all([*plan_flights([clip], ["crosshair", "dimmed"]), *four_starts(clip)], contender)
    for start in four_starts(clip):
        alone = run_tracker(contender.build(), start.frames(), start.truth[0], clip.fps)
        np.testing.assert_array_equal(np.column_stack(outcomes[start].run), np.column_stack(alone))
        np.testing.assert_array_equal(outcomes[start].truth, start.truth)


def test_a_frame_is_decoded_once_each_way_and_then_dropped(small_scene):
    video = Watched(small_scene, 24)
    assert len(run_all(many_starts(Sequence("a", video, small_scene.boxes[:24])), OURS)) == 24
    assert len(video.made) == 2 * 24
    assert video.most_alive <= 3


def test_frames_between_distant_trials_are_not_read(numbered_sequence):
    flights = plan_flights([numbered_sequence("a", range(200))], ["clean", "grey"])
    readings = plan_readings({flight: [OURS] for flight in flights})
    assert [[trial.span for trial in one] for one in readings] == [[range(90)] * 2, [range(100, 190)] * 2]
