import numpy as np
import pytest

from pw_siamfc_ros.evaluation.accuracy.shares import Share, difference


def share_of(values, frames=100):
    return Share({f"clip{index}": (value * frames, frames) for index, value in enumerate(values)})


def test_frames_are_pooled():
    share = Share()
    for name, flags in (("a", [1, 0]), ("b", []), ("a", [1]), ("c", [0])):
        share.add(name, flags)
    assert (share.value, share.of("a"), share.of("b"), Share().value) == (2 / 4, 2 / 3, None, None)


def test_a_small_gain_on_every_clip_shows_however_much_the_clips_differ():
    clips = np.linspace(0.1, 0.9, 23)
    assert difference(share_of(clips + 0.01), share_of(clips)) == pytest.approx((0.01,) * 3)


def test_a_large_gain_on_one_clip_does_not_however_long_it_is():
    found = difference(share_of([1] + [0] * 22, 10**6), share_of([0] * 23, 10**6))
    assert found == pytest.approx((1 / 23, 0, 3 / 23))


def test_the_interval_holds_the_true_gain_about_as_often_as_it_says():
    random, baseline = np.random.default_rng(0), share_of([0.5] * 23)
    found = [difference(share_of(random.normal(0.52, 0.05, 23)), baseline) for _ in range(400)]
    assert 0.9 < np.mean([low < 0.02 < high for _, low, high in found]) < 0.97


def test_the_order_of_clips_changes_nothing():
    share, baseline = share_of(np.linspace(0, 1, 9) ** 2), share_of([0.5] * 9)
    assert difference(share, baseline) == difference(Share(dict(reversed(share.totals.items()))), baseline)


def test_too_few_clips_give_no_interval():
    assert difference(share_of([1] * 4), share_of([0] * 4)) == (1, None, None)
