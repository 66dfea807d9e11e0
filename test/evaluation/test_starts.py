import pytest

from pw_siamfc_ros.evaluation.starts import four_starts, starts_of


def test_runs_start_on_visible_frames(numbered_sequence):
    starts = four_starts(numbered_sequence("clip", range(7), absent=(0, 3, 6)))
    shown = [[frame[0, 0, 0] for frame in start.frames()] for start in starts]
    assert shown == [[1, 2, 3, 4, 5, 6], [5, 4, 3, 2, 1, 0], [4, 5, 6], [4, 3, 2, 1, 0]]
    assert [start.indices.tolist() for start in starts] == shown
    assert [start.truth[0, 0] for start in starts] == [1, 5, 4, 4]


def test_a_target_that_never_shows_is_an_error(numbered_sequence):
    with pytest.raises(ValueError, match="clip is absent in every frame"):
        four_starts(numbered_sequence("clip", range(2), absent=(0, 1)))


def test_many_starts_include_the_four_are_spread_evenly_and_run_the_longer_way(numbered_sequence):
    clip = numbered_sequence("clip", range(221))
    starts = starts_of("many-starts", clip)
    assert starts[:4] == starts_of("four-starts", clip) == four_starts(clip)
    assert sorted(start.first for start in starts) == sorted([*range(0, 221, 10), 110])
    assert min(len(start.indices) for start in starts) == 111
    assert len({start.name for start in starts}) == 24
