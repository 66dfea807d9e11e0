import math
from itertools import combinations

import cv2
import pytest

from pw_siamfc_ros.imaging.analysed_frame import AnalysedFrame
from pw_siamfc_ros.tracking import Box, MultiTracker, State, Tracker
from pw_siamfc_ros.tracking.tuning import Tuning
from tabletop import badge, land, picture, stripes

GROUND, RED, GREEN = land(), badge(), badge((30, 200, 30))


def scene(*placed):
    return picture(*placed, ground=GROUND), [Box(x, y, 32, 32) for _, x, y in placed]


def started(image, boxes, **settings):
    tracker = MultiTracker(**settings)
    assert [tracker.add(image, box) for box in boxes] == list(range(1, len(boxes) + 1))
    return tracker


def apart(step):
    return scene((RED, 40 + step, 40), (stripes(), 240 - step, 170))


def sighted(results):
    return {track_id: result.box for track_id, result in results.items() if result.state is State.TRACKING}


def test_targets_that_keep_apart_get_what_their_own_tracker_would(monkeypatch):
    image, boxes = apart(0)
    tracker, singles = started(image, boxes), [Tracker(), Tracker()]
    for single, box in zip(singles, boxes, strict=True):
        single.init(image, box)
    for step in range(1, 20):
        expected = {number: single.update(apart(step)[0], step / 30) for number, single in enumerate(singles, 1)}
        assert tracker.update(apart(step)[0], step / 30) == expected
    after, calls = AnalysedFrame.after, []
    monkeypatch.setattr(AnalysedFrame, "after", lambda *given: calls.append(given) or after(*given))
    tracker.update(apart(20)[0], 20 / 30)
    assert len(calls) == 1


def crossing(front, speed, rise, **settings):
    """How many sightings are of the other object, and whether both are seen at the end."""
    paths = [(100 + speed * step, 200 - speed * step) for step in range(100 // speed + 1)]
    views = [scene((RED, left, 100), (front, right, 100 + rise)) for left, right in paths]
    tracker, swapped = started(*views[0], **settings), 0
    for image, boxes in views[1:]:
        seen = sighted(tracker.update(image))
        assert all(one.overlap(other) <= 0.5 for one, other in combinations(seen.values(), 2))
        swapped += sum(box.overlap(boxes[track_id - 1]) < 0.1 for track_id, box in seen.items())
    return swapped, len(seen) == 2


@pytest.mark.parametrize("front", [RED, GREEN], ids=["twin", "green"])
@pytest.mark.parametrize("speed", [1, 2, 5])
@pytest.mark.parametrize("rise", [0, 8])
def test_a_crossing_does_not_swap_them(front, speed, rise):
    assert crossing(front, speed, rise) == (0, True)


def test_twins_would_swap_without_their_claims():
    off = Tuning().overridden({"rivals.contested_share": 1})
    assert any(crossing(RED, speed, 0, tuning=off) != (0, True) for speed in (1, 2, 5))


@pytest.mark.parametrize(("right", "down"), [(19, 0), (12, 10), (0, 18)])
def test_twins_that_walk_with_overlapping_boxes_both_keep_their_tracks(right, down):
    views = [scene((RED, 80 + step, 100), (RED, 80 + right + step, 100 + down)) for step in range(41)]
    tracker, sightings = started(*views[0]), 0
    for image, boxes in views[1:]:
        seen = sighted(tracker.update(image))
        assert all(math.dist(box.centre, boxes[number - 1].centre) < 10 for number, box in seen.items())
        sightings += len(seen)
    assert sightings >= 76


def test_a_lost_track_leaves_its_twin_alone():
    tracker = started(*scene((RED, 60, 100), (RED, 200, 100)))
    for step in range(90):
        image, (box,) = scene((RED, 200 - step, 100))
        seen = sighted(tracker.update(image))
        assert list(seen) == [2]
        assert seen[2].overlap(box) > 0.5


def test_no_other_target_takes_the_place_of_the_primary():
    image, boxes = apart(0)
    tracker = started(image, boxes)
    assert tracker.primary_id == 1
    tracker.drop(1)
    assert (tracker.add(image, boxes[0]), tracker.primary_id, list(tracker.update(image))) == (3, 0, [2, 3])
    tracker.select(3)
    assert [track_id for track_id, _ in tracker.follow(image)] == [3, 2]
    assert (tracker.add(image, boxes[0], alone=True), tracker.primary_id, list(tracker.results)) == (4, 4, [4])
    tracker.drop(4)
    assert tracker.update(image) == {}


def test_those_that_had_no_turn_come_first_after_the_primary():
    def view(step):
        return scene((RED, 40 + step, 40), (stripes(), 240 - step, 170), (GREEN, 140, 60 + step))

    tracker = started(*view(0))
    for step in range(1, 31):
        turns = tracker.follow(view(step)[0], step / 30)
        assert [next(turns)[0], next(turns)[0]] == [1, 3 - step % 2]
    image, boxes = view(31)
    seen = sighted(tracker.update(image, 31 / 30))
    assert all(seen[number].overlap(box) > 0.6 for number, box in enumerate(boxes, 1))


def test_a_target_can_join_at_another_resolution():
    image, boxes = apart(0)
    tracker, doubled = started(image, boxes[:1]), cv2.resize(image, None, fx=2, fy=2)
    track_id = tracker.add_at(doubled, boxes[1].scaled(2, 2).centre)
    assert tracker.results[track_id].box.overlap(boxes[1].scaled(2, 2)) > 0.6
    assert sighted(tracker.update(apart(1)[0]))[track_id].overlap(apart(1)[1][1]) > 0.6


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda tracker, image: tracker.drop(7), "no track 7: the tracks are 1, 2"),
        (lambda tracker, image: tracker.select(0), "no track 0"),
        (lambda tracker, image: tracker.add(image, (42, 41, 32, 32)), "track 1 already"),
        (lambda tracker, image: tracker.add(image, (900, 0, 9, 9), alone=True), "outside"),
        (lambda tracker, image: tracker.add(image[:100], (9, 9, 30, 30)), "another shape"),
        (lambda tracker, image: tracker.update(image, -1), "not before"),
        (lambda tracker, image: tracker.update(image, math.nan), "finite"),
    ],
)
def test_a_refusal_changes_nothing(misuse, cause):
    tracker = started(*apart(0))
    with pytest.raises(ValueError, match=cause):
        misuse(tracker, apart(0)[0])
    assert (tracker.primary_id, list(sighted(tracker.update(apart(1)[0])))) == (1, [1, 2])


def test_sixteen_targets_are_the_limit():
    image, boxes = scene(*((RED, 10 + 52 * (index % 6), 20 + 70 * (index // 6)) for index in range(17)))
    tracker = started(image, boxes[:16])
    with pytest.raises(ValueError, match="16 targets already"):
        tracker.add(image, boxes[16])
    seen = sighted(tracker.update(image))
    assert all(seen[number].overlap(box) > 0.6 for number, box in enumerate(boxes[:16], 1))
