from dataclasses import asdict

import numpy as np
import pytest

from best_box import best_box
from format_1 import EXPECTED, FILES, crops, names, picture
from pw_siamfc_ros.inference.engines import compile_graph, usable_engines
from pw_siamfc_ros.inference.model_file import read_model
from pw_siamfc_ros.tracking import Box, Tracker

# In score and in pixels. Engines and processors round int8 differently, and on Arm OpenVINO runs it in floats.
TOLERANCES = {"float": (0.002, 0.1), "int8": (0.05, 1.5)}
pytestmark = pytest.mark.parametrize("name", names(".pwsiam"))
on_each_engine = pytest.mark.parametrize("engine", usable_engines("auto"))


def test_its_description_is_whole(name):
    model, expected = read_model(FILES / name), EXPECTED[name]
    assert expected["geometry"].items() <= asdict(model.geometry).items()
    assert (model.precision, model.history) == (expected["precision"], expected["history"])


@on_each_engine
def test_it_answers_as_it_did(name, engine):
    model, expected = read_model(FILES / name), EXPECTED[name]
    template, search = crops(model.geometry)
    kernels = compile_graph(model.template_graph, engine, exact=True)(template)
    scores, boxes = compile_graph(model.search_graph, engine, exact=True)(search, *kernels)
    score_tolerance, box_tolerance = TOLERANCES[model.precision]
    assert scores == pytest.approx(expected["scores"], abs=score_tolerance)
    assert boxes[:, np.argmax(expected["scores"])] == pytest.approx(expected["best_box"], abs=box_tolerance)


@on_each_engine
def test_the_tracker_finds_the_car_with_it(name, engine):
    tracker, bgr, car = Tracker(FILES / name, engine=engine), picture(), Box.around(150, 150, 84, 59)
    moved, moved_car = np.roll(bgr, (20, -30), (0, 1)), car._replace(x=car.x - 30, y=car.y + 20)
    # The network alone, since the tracker would follow this picture by the camera's motion too.
    assert best_box(tracker.model, bgr, car, moved, car).overlap(moved_car) > 0.5
    tracker.init(bgr, car)
    assert tracker.update(moved).box.overlap(moved_car) > 0.5
