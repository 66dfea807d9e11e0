"""What a ROS workspace has: no extras. Tests that need one skip there, and the flight code must not need one."""

import os
import subprocess
import sys

import pytest

from missing_extras import INSTALL_OF_LIBRARY
from videos import encode

PROBES = """
import importlib.resources
import pytest
from pw_siamfc_ros.cli.main import main

def test_imports():
    import absent

def test_reads_its_files():
    importlib.resources.files("absent")

def test_runs_a_command(monkeypatch):
    monkeypatch.setattr("pw_siamfc_ros.cli.track.run", lambda _: __import__("absent"))
    assert main(["track", ".", "--box", "1,2,3,4"]) == 0

def test_hears_from_a_process():
    pytest.fail("pw-siamfc train: error: absent is not installed")

def test_hears_of_a_library_that_is_there():
    pytest.fail("pw-siamfc train: error: numpy is not installed")

def test_misspells():
    import absnet

def test_uses_a_library_that_only_tries():
    exec(compile("try: import absent\\nexcept ImportError: pass", "/library.py", "exec"), {})
"""
CONFTEST = """
from pathlib import Path
import missing_extras

missing_extras.TESTS = Path(__file__).resolve().parent
missing_extras.INSTALL_OF_LIBRARY.update(absent="'.[some]'", numpy=".")

def pytest_configure(config):
    config.pluginmanager.register(missing_extras)
"""


@pytest.fixture
def python(tmp_path):
    def run(*words):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        environment |= {"PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(
            [sys.executable, *words], cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
        )

    return run


def test_a_video_is_tracked_without_any_extra(python, tmp_path, easy_scene):
    encode(tmp_path / "clip.mp4", [0, 0.1, 0.2], [easy_scene.frame(index) for index in range(3)])
    block = f"import sys; sys.modules.update(dict.fromkeys({list(INSTALL_OF_LIBRARY)}))"
    script = f"{block}; from pw_siamfc_ros.cli.main import run_program; run_program()"
    box = ",".join(map(str, easy_scene.box(0)))
    finished = python("-c", script, "track", "clip.mp4", "--box", box, "--annotated", "seen.mp4")
    assert (finished.returncode, finished.stdout.lower().count("tracking")) == (0, 3)


def test_only_a_missing_extra_is_skipped(python, tmp_path):
    for name, text in (("conftest", CONFTEST), ("test_probes", PROBES), ("test_whole", "import absent")):
        (tmp_path / f"{name}.py").write_text(text)
    lines = python("-m", "pytest", "-rfs", "--tb=short").stdout.splitlines()
    failed = {line.split()[1].partition("::")[2] for line in lines if line.startswith("FAILED")}
    assert failed == {"test_hears_of_a_library_that_is_there", "test_misspells"}
    assert "2 failed, 1 passed, 5 skipped" in lines[-1]
    assert "SKIPPED [1] test_whole.py:1: absent is not installed (pip install '.[some]')" in lines
