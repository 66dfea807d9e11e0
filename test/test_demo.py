import os
import sys

import pytest

pytest.importorskip("rclpy")

from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.sources.writer import VideoWriter
from rig import demo
from rig.programs import Program
from rig.station import DEADLINE_S


@pytest.fixture
def run_demo(ros, tmp_path, easy_scene):
    with VideoWriter(tmp_path / "clip.avi", 10) as writer:
        for index in range(15):
            writer.write(easy_scene.frame(index))

    def run(box):
        arguments = [tmp_path / "clip.avi", "--box", ",".join(map(str, box)), "--output", tmp_path / "out.mp4"]
        with Program([sys.executable, demo.__file__, *arguments], {"PYTHONPATH": os.pathsep.join(sys.path)}) as program:
            return program.process.wait(2 * DEADLINE_S), program.log

    return run


def test_the_demo_prints_boxes_and_saves_a_video(run_demo, easy_scene, tmp_path):
    status, log = run_demo(easy_scene.box(0))
    assert status == 0, log
    assert "/demo/target/bbox  track 1" in log
    assert next(iter(open_video(tmp_path / "out.mp4"))).shape == (240, 320, 3)


def test_the_demo_passes_a_refusal_on(run_demo):
    status, log = run_demo((900, 900, 20, 20))
    assert status == 1
    assert "init_target refused the box" in log
