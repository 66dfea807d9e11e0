import platform
import subprocess
import sys

import numpy as np
import pytest

from pw_siamfc_ros.inference import engine_faults
from pw_siamfc_ros.inference.engines import compile_graph, import_onnxruntime, usable_engines
from pw_siamfc_ros.inference.model_file import find_model, read_model

MODEL = read_model(find_model("default"))


@pytest.fixture
def board(monkeypatch, tmp_path):
    """Makes this an Arm board of eight cores, with an ONNX Runtime that must not be imported."""

    def install(version, online, numpy="1.21.5"):
        (tmp_path / "onnxruntime.py").write_text(f'__version__ = "{version}"\nraise SystemExit("aborted")\n')
        (tmp_path / "present").write_text("0-7\n")
        (tmp_path / "online").write_text(f"{online}\n")
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
        monkeypatch.setattr(engine_faults, "CORES", tmp_path)
        monkeypatch.setattr(platform, "machine", lambda: "aarch64")
        monkeypatch.setattr(np, "__version__", numpy)

    return install


@pytest.mark.parametrize(
    ("installed", "chosen"),
    [
        (("1.18.1", "0-3"), "onnxruntime"),
        (("1.18.1", "0-7", "2.2.6"), "openvino"),
        (("1.19.0", "0-3"), "openvino"),
        (("1.23.2", "0-7"), "onnxruntime"),
        (("1.26.0", "0-5"), "openvino"),
        (("1.27.0", "0-1,4-7"), "onnxruntime"),
    ],
)
def test_auto_passes_over_an_onnxruntime_that_would_not_start(board, installed, chosen):
    board(*installed)
    assert usable_engines("auto")[0] == chosen


@pytest.mark.parametrize(
    "start", [lambda: usable_engines("auto"), lambda: usable_engines("onnxruntime"), import_onnxruntime]
)
def test_with_no_other_engine_one_line_has_the_cause_and_the_cure(board, monkeypatch, start):
    board("1.23.2", "0-3")
    monkeypatch.setitem(sys.modules, "openvino", None)
    with pytest.raises(ValueError, match=r"onnxruntime 1\.23 .* cores are offline: install '?onnxruntime[=>]=.*\Z"):
        start()


def test_openvino_is_no_way_out_where_the_online_cores_have_a_gap(board):
    board("1.23.2", "0-1,4-7")
    with pytest.raises(ValueError, match="openvino crashes on Arm while only cores 0-1,4-7 are online"):
        usable_engines("auto")


def test_openvino_as_it_is_set_for_arm_agrees_with_onnxruntime(monkeypatch):
    side = MODEL.geometry.template_size
    crop = np.random.default_rng(0).integers(0, 256, (1, side, side, 3), np.uint8)
    expected = compile_graph(MODEL.template_graph, "onnxruntime")(crop)[0]
    monkeypatch.setattr(platform, "machine", lambda: "aarch64")
    kernel = compile_graph(MODEL.template_graph, "openvino", exact=True)(crop)[0]
    assert np.corrcoef(kernel.ravel(), expected.ravel())[0, 1] > 0.98


AFTER_TRACKERS = """
import ctypes, gc
from pw_siamfc_ros.tracking import Tracker

def signal_stack():
    ctypes.CDLL(None).sigaltstack(None, stack := (ctypes.c_size_t * 3)())
    return stack[0]

first, second = Tracker(), Tracker()
in_use = signal_stack()
del first, second
gc.collect()
assert signal_stack() in (0, in_use)
"""


def test_dropped_trackers_leave_no_freed_signal_stack_for_ctrl_c_to_crash_on():
    subprocess.run([sys.executable, "-c", AFTER_TRACKERS], check=True)
