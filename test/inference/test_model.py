import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from pw_siamfc_ros.inference import engines
from pw_siamfc_ros.inference.model_file import find_model, read_model
from pw_siamfc_ros.tracking import Box, ModelError, State, Tracker
from tabletop import HOME, with_badge

ENGINES = ["openvino", "onnxruntime"]
FAST = read_model(find_model("fast"))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["default", "fast", "mobilenet-0.4w", "alexnet-0.4w"])
def test_every_shipped_model_tracks_on_every_engine(name, engine):
    tracker = Tracker(name, engine=engine)
    tracker.init(with_badge(), HOME)
    result = [tracker.update(with_badge(100 + 3 * step, 100 - 2 * step)) for step in range(1, 6)][-1]
    assert (tracker.engine, result.state) == (f"{engine} int8", State.TRACKING)
    assert result.box.overlap(Box(115, 90, 32, 32)) > 0.75


def edited(path, **changes):
    model = read_model(path)
    return replace(model, geometry=replace(model.geometry, **changes)).to_bytes()


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda path: path.read_bytes()[:100_000], "damaged"),
        (lambda path: path.read_bytes()[:50_000] + bytes(8) + path.read_bytes()[50_008:], "damaged"),
        (lambda path: read_model(path).search_graph, "not a model"),
        (lambda path: zipped("notes.txt", ""), "not a model"),
        (lambda path: zipped("model.json", json.dumps({"format_version": 99})), "upgrade"),
        (lambda path: replace(read_model(path), search_graph=b"junk").to_bytes(), "cannot run"),
        (lambda path: edited(path, context_size=0), "geometry"),
        (lambda path: edited(path, context_size=64), "geometry"),
        (lambda path: edited(path, stride=8), "geometry"),
        (lambda path: edited(path, cells="12"), "geometry"),
        (lambda path: edited(path, search_size=256, cells=16), "cannot run"),
        (lambda path: replace(read_model(path), template_graph=FAST.template_graph).to_bytes(), "cannot run"),
    ],
)
def test_a_bad_file_is_one_clear_line(spoil, fault, tmp_path):
    (tmp_path / "bad").write_bytes(spoil(find_model("default")))
    with pytest.raises(ModelError, match=fault) as caught:
        Tracker(tmp_path / "bad")
    assert str(tmp_path / "bad") in str(caught.value)
    assert "\n" not in str(caught.value)


def test_auto_goes_on_to_the_next_engine_when_one_fails(monkeypatch):
    first, second = engines.usable_engines("auto")
    monkeypatch.setattr(engines, f"_on_{first}", lambda *_: __import__("a_missing_library"))
    assert Tracker().engine == f"{second} int8"
    with pytest.raises(ModelError, match=f"{first} cannot run .*a_missing_library"):
        Tracker(engine=first)


def test_a_missing_model_lists_the_shipped_ones():
    with pytest.raises(ModelError, match=r"'gone'.*default, fast"):
        Tracker("gone")


@pytest.mark.parametrize("engine", ENGINES)
def test_no_engine_reports_usage(engine, tmp_path):
    script = f"import sys, pw_siamfc_ros.tracking as t; t.Tracker(engine='{engine}'); print(*sys.modules)"
    environment = {name: value for name, value in os.environ.items() if name != "CI"} | {"HOME": str(tmp_path)}
    finished = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )
    assert not {"openvino_telemetry", "torch", "rclpy"} & set(finished.stdout.split())
    assert not list(tmp_path.iterdir())  # where either reporter keeps its id
