"""The launch file and the README's commands, where ROS's own tools are installed."""

import shutil

import pytest

pytest.importorskip("launch_ros", reason="launch_ros is not installed")
if not shutil.which("ros2"):
    pytest.skip("the ros2 command is not installed", allow_module_level=True)

from rcl_interfaces.srv import GetParameters

from rig.programs import Program
from rig.station import DEADLINE_S
from ros_images import follows

LAUNCH = ["ros2", "launch", "pw_siamfc_ros", "tracker.launch.py"]


def test_every_argument_reaches_the_node(new_station, easy_scene, tmp_path):
    station, params_file = new_station("launched"), tmp_path / "mine.yaml"
    params_file.write_text("/**:\n  ros__parameters:\n    buffer_mb: 7\n    model: missing\n")
    arguments = ["namespace:=launched", "image_topic:=front/image", "model:=default", "use_sim_time:=true"]
    with Program([*LAUNCH, *arguments, f"params_file:={params_file}"]) as launch:
        station.open_camera(topic="front/image")
        station.connect(easy_scene.frame(0))
        request = GetParameters.Request(names=["buffer_mb", "use_sim_time"])
        buffer_mb, use_sim_time = station.call(GetParameters, "tracker/get_parameters", request).values
        assert (buffer_mb.integer_value, use_sim_time.bool_value) == (7, True)

        box = "{{x: {}, y: {}, width: {}, height: {}}}".format(*map(round, easy_scene.box(0)))
        with Program(["ros2", "service", "call", "/launched/init_target", "pw_siamfc_ros/srv/InitTarget", box]) as call:
            call.process.wait(DEADLINE_S)
            assert "success=True" in call.log
        assert follows(station, easy_scene, 1)
        launch.stop()
        assert "process has finished cleanly" in launch.log


def test_a_missing_params_file_stops_the_launch(ros):
    with Program([*LAUNCH, "params_file:=nowhere.yaml"]) as launch:
        assert launch.process.wait(DEADLINE_S) != 0
        assert "nowhere.yaml does not exist" in launch.log
