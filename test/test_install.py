"""The library and the command line as pip installs them: outside the checkout, with no ROS and no torch."""

import csv
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pw_siamfc_ros.sources.writer import VideoWriter
from pw_siamfc_ros.tracking import Box

ROOT = Path(__file__).parents[1]
WITHOUT_ROS_AND_TORCH = """
import sys
from importlib.metadata import Distribution
sys.path.insert(0, sys.argv.pop(1))
sys.modules.update(dict.fromkeys(["rclpy", "torch", "onnx", "matplotlib"]))
(script,) = next(Distribution.discover(name="pw_siamfc_ros", path=sys.path[:1])).entry_points
assert script.name == "pw-siamfc"
main = script.load()
assert sys.modules["pw_siamfc_ros"].__file__.startswith(sys.path[0])
sys.exit(main())
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, so that a file missing from either shows."""
    pytest.importorskip("build")
    source = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    for name in ("models", "pw_siamfc_ros"):
        shutil.copytree(ROOT / name, source / name)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True)
    return next(source.glob("dist/*.whl"))


def test_the_wheel_holds_every_model(wheel):
    shipped = {f"pw_siamfc_ros/models/{path.name}" for path in (ROOT / "models").iterdir()}
    assert shipped <= set(zipfile.ZipFile(wheel).namelist())


def test_the_installed_command_tracks(wheel, tmp_path, easy_scene):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    with VideoWriter(tmp_path / "clip.avi", 30) as writer:
        for index in range(10):
            writer.write(easy_scene.frame(index))
    box = ",".join(map(str, easy_scene.box(0)))
    command = [sys.executable, "-c", WITHOUT_ROS_AND_TORCH, tmp_path / "site", "track", "clip.avi", "--box", box]
    last = list(csv.DictReader(subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()))[-1]
    assert Box(*(float(last[name]) for name in Box._fields)).overlap(easy_scene.box(9)) > 0.5
