import subprocess
import sys

import pytest

from pw_siamfc_ros.cli.main import COMMANDS, main

HEAVY = {"cv2", "rosbags", "torch", "onnx", "onnxruntime", "openvino", "matplotlib"}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_loads_no_heavy_library(command):
    line = [sys.executable, "-X", "importtime", "-m", "pw_siamfc_ros", command, "--help"]
    finished = subprocess.run(line, capture_output=True, text=True, check=True)
    assert f"usage: pw-siamfc {command}" in finished.stdout
    assert not HEAVY & {row.rpartition("|")[2].strip() for row in finished.stderr.splitlines()}


def test_bad_input_is_one_line(tmp_path, capsys):
    assert main(["track", str(tmp_path / "gone.mp4"), "--box", "1,2,3,4"]) == 1
    assert capsys.readouterr().err == f"pw-siamfc track: error: {tmp_path / 'gone.mp4'} does not exist\n"


def test_a_missing_library_names_its_extra():
    script = "import sys; sys.modules['matplotlib'] = None; import pw_siamfc_ros.cli.main as m; sys.exit(m.main())"
    finished = subprocess.run([sys.executable, "-c", script, "evaluate", "."], capture_output=True, text=True)
    assert finished.returncode == 1
    assert "matplotlib is not installed: run pip install '.[evaluate]'" in finished.stderr
