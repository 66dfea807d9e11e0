import numpy as np
import pytest

from pw_siamfc_ros.evaluation.accuracy.flights import plan_flights


def test_flights_start_on_the_first_and_middle_visible_frame_where_enough_follow(numbered_sequence):
    clips = [numbered_sequence("long", range(130), absent=range(10)), numbered_sequence("short", range(70))]
    assert [flight.span for flight in plan_flights(clips, ["clean"])] == [range(10, 100), range(70, 130), range(70)]


def test_once_gone_another_flight_is_played_back_and_forth(numbered_sequence, views_of):
    clips = [numbered_sequence(name, range(40)) for name in ("car_1", "car_2")]
    flight = plan_flights([*clips, numbered_sequence("ship", range(100, 200), side=20)], ["gone"])[0]
    times_s, images, boxes, _ = map(np.array, zip(*views_of(flight), strict=True))
    assert images[:, 0, 0, 0].tolist() == [*range(30), *range(100, 190), *range(189, 129, -1)]
    assert np.isnan(boxes[:, 0]).tolist() == [False] * 30 + [True] * 150
    assert times_s == pytest.approx(np.arange(180) / 10)
    assert len(flight.lead_in) == 30


def test_one_sequence_has_no_other_scene(numbered_sequence, capsys):
    flights = plan_flights([numbered_sequence("a", range(40))], ["gone", "tap"])
    assert [flight.condition for flight in flights] == ["tap"]
    assert "needs a second sequence" in capsys.readouterr().err
