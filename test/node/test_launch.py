"""The launch file and the README's commands, where ROS's own tools are installed."""

import shutil
import textwrap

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
            station.repeat_until(easy_scene.frame(0), lambda: not call.is_running, "the call to end")
            assert "success=True" in call.log
        assert follows(station, easy_scene, 1)
        launch.stop()
        assert "process has finished cleanly" in launch.log


def test_a_missing_params_file_stops_the_launch(ros):
    assert "nowhere.yaml does not exist" in last_words(*LAUNCH, "params_file:=nowhere.yaml")


def last_words(*words):
    with Program(words) as launch:
        assert launch.process.wait(DEADLINE_S) != 0
        assert "Traceback" not in launch.log
        return launch.log.splitlines()[-1]


def parent(folder, actions):
    """The command for a launch file of these XML actions, in which OURS names our launch file."""
    ours = 'file="$(find-pkg-share pw_siamfc_ros)/launch/tracker.launch.py"'
    (folder / "parent.launch.xml").write_text(f"<launch>{actions.replace('OURS', ours)}</launch>")
    return ["ros2", "launch", str(folder / "parent.launch.xml")]


def values_of(station, *names):
    answer = station.call(GetParameters, "tracker/get_parameters", GetParameters.Request(names=names))
    return [value.string_value or value.integer_value or value.bool_value for value in answer.values]


def test_a_params_file_for_another_name_stops_the_launch(ros, tmp_path):
    (tmp_path / "mine.yaml").write_text("/uav1/tracker:\n  ros__parameters:\n    model: fast\n")
    actions = f"""<group><push-ros-namespace namespace="fleet"/><include OURS>
        <arg name="namespace" value="uav1"/><arg name="params_file" value="{tmp_path}/mine.yaml"/></include></group>"""
    line = last_words(*parent(tmp_path, actions))
    assert all(part in line for part in ("mine.yaml", "/fleet/uav1/tracker", "/**/tracker:"))


def test_malformed_yaml_stops_the_launch_with_its_line(ros, tmp_path):
    (tmp_path / "mine.yaml").write_text("/**:\n  ros__parameters:\n\tmodel: fast\n")
    assert 'mine.yaml", line 3' in last_words(*LAUNCH, f"params_file:={tmp_path}/mine.yaml")


@pytest.mark.parametrize("sections", [("/**", "/wins/tracker"), ("/wins/tracker", "/**")])
def test_an_argument_wins_over_any_section(new_station, tmp_path, sections):
    (tmp_path / "mine.yaml").write_text("".join(f"{name}:\n  ros__parameters:\n    model: gone\n" for name in sections))
    with Program([*LAUNCH, "namespace:=wins", "model:=fast", f"params_file:={tmp_path}/mine.yaml"]):
        assert values_of(new_station("wins"), "model") == ["fast"]


def test_an_including_files_own_arguments_stay_out_but_for_use_sim_time(new_station, tmp_path):
    actions = """
        <arg name="model" default="x500.urdf"/><arg name="params_file" default="navigation.yaml"/>
        <arg name="namespace" default="pushed"/><arg name="use_sim_time" default="true"/>
        <group><push-ros-namespace namespace="$(var namespace)"/><include OURS/></group>"""
    with Program([*parent(tmp_path, actions), "model:=x600.urdf"]):
        assert values_of(new_station("pushed"), "model", "use_sim_time") == ["default", True]


def test_ours_reach_neither_the_including_file_nor_a_second_tracker(new_station, tmp_path):
    actions = """
        <include OURS><arg name="namespace" value="first"/><arg name="model" value="fast"/></include>
        <include OURS><arg name="namespace" value="second"/></include>
        <arg name="params_file" default="the_parents.yaml"/><log message="It is $(var params_file)"/>"""
    with Program(parent(tmp_path, actions)) as launch:
        assert [values_of(new_station(name), "model") for name in ("first", "second")] == [["fast"], ["default"]]
        assert "It is the_parents.yaml" in launch.log


def test_the_command_line_reaches_through_a_file_with_no_such_argument(new_station, tmp_path):
    with Program([*parent(tmp_path, "<include OURS/>"), "model:=fast", "namespace:=through"]):
        assert values_of(new_station("through"), "model") == ["fast"]


def test_an_including_files_global_parameter_files_apply_or_are_let_be(new_station, tmp_path):
    (tmp_path / "all.yaml").write_text("/**:\n  ros__parameters:\n    buffer_mb: 7\n")
    (tmp_path / "detector.yaml").write_text("detector:\n  ros__parameters:\n    model: yolo.pt\n")
    script = f"""
        from ament_index_python import get_package_share_path
        from launch import LaunchDescription
        from launch.actions import IncludeLaunchDescription, OpaqueFunction
        from launch.launch_description_sources import PythonLaunchDescriptionSource
        from launch_ros.actions import SetParametersFromFile

        def generate_launch_description():
            share = get_package_share_path("pw_siamfc_ros")
            ours = PythonLaunchDescriptionSource(f"{{share}}/launch/tracker.launch.py")
            include = IncludeLaunchDescription(ours, launch_arguments=dict(namespace="global", model="fast").items())
            files = [SetParametersFromFile(f"{tmp_path}/{{name}}.yaml") for name in ("all", "detector")]
            return LaunchDescription([*files, OpaqueFunction(function=lambda _: [include])])
    """
    (tmp_path / "parent.launch.py").write_text(textwrap.dedent(script))
    with Program(["ros2", "launch", str(tmp_path / "parent.launch.py")]):
        assert values_of(new_station("global"), "model", "buffer_mb") == ["fast", 7]
