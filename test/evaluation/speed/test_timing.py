from pw_siamfc_ros.evaluation.speed.timing import load_clip, time_models
from pw_siamfc_ros.tracking import Box


def test_a_short_video_is_played_back_and_forth(numbered_sequence):
    clip = load_clip(numbered_sequence("clip", range(3)).video, Box(0, 0, 4, 4), updates=6)
    assert [frame[0, 0, 0] for frame in clip.frames] == [0, 1, 2, 1, 0, 1, 2]


def test_each_model_gets_a_time():
    assert [ms > 0 for ms in time_models(["default", "default"], updates=3, rounds=1)] == [True, True]
