import re
import subprocess
import sys
from pathlib import Path

import pytest

from pw_siamfc_ros.cli.main import COMMANDS, EXTRA_OF_LIBRARY, main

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


@pytest.mark.parametrize(
    ("library", "line", "install"),
    [
        ("matplotlib", "evaluate .", "'.[evaluate]'"),
        ("cachetools", "train mobilenet --data . -o new", "'.[train]'"),
        ("ijson", "train mobilenet --data . -o new", "'.[train]'"),
        ("tqdm", "evaluate .", "."),
    ],
)
def test_a_missing_library_is_one_line_with_its_extra(library, line, install, tmp_path):
    script = f"import sys; sys.modules['{library}'] = None; import pw_siamfc_ros.cli.main as m; m.run_program()"
    words = [sys.executable, "-c", script, *line.split()]
    finished = subprocess.run(words, capture_output=True, text=True, cwd=tmp_path)
    (error,) = finished.stderr.splitlines()
    assert finished.returncode == 1
    assert f"{library} is not installed: run pip install {install} " in error


def test_every_library_of_an_extra_is_known_to_be():
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text()
    extras = dict(re.findall(r"^(train|evaluate) = (.*)", project.replace("pillow", "PIL"), re.MULTILINE))
    assert {name: extra for extra, names in extras.items() for name in re.findall(r'"(\w+)', names)} == EXTRA_OF_LIBRARY
