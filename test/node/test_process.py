"""Start-up, parameters and exit."""

import pytest

pytest.importorskip("rclpy")

import shutil
import signal
import sys
from dataclasses import fields

import numpy as np
from pw_siamfc_ros.msg import TrackerStatus
from rcl_interfaces.srv import DescribeParameters
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage

from image_messages import compressed_image, raw_image
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.tracking import Settings
from rig.programs import Program, command, start_tracker
from rig.station import DEADLINE_S, header_at
from ros_images import as_ros, follows

EXECUTABLES = ["tracker_node", "player_node", "picker", "gimbal_follower.py"]


def last_words(*arguments, executable="tracker_node", **parameters):
    with Program(command(executable, "doomed", *arguments, **parameters)) as program:
        assert program.process.wait(DEADLINE_S) == 1
        (line,) = program.log.splitlines()
        return line


@pytest.mark.parametrize("content", [None, b"", b"PK\3\4 and no more"])
def test_a_bad_model_stops_start_up_with_one_line(ros, tmp_path, content):
    path = tmp_path / "broken.npz"
    if content is not None:
        path.write_bytes(content)
    assert str(path) in last_words(model=str(path))


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"overlay_quality": 101}, "overlay_quality must be from 1 to 100"),
        ({"engine": "fastest"}, "engine must be one of auto"),
        ({"buffer_s": "long"}, "buffer_s must be of type float"),
    ],
)
def test_a_bad_parameter_stops_start_up_with_what_is_allowed(ros, parameters, cause):
    assert cause in last_words(**parameters)


@pytest.mark.parametrize("executable", EXECUTABLES)
def test_malformed_yaml_stops_every_node_with_one_line(ros, tmp_path, executable):
    (tmp_path / "tabs.yaml").write_text("/**:\n  ros__parameters:\n\tmodel: fast\n")
    line = last_words("--params-file", str(tmp_path / "tabs.yaml"), executable=executable)
    assert "tabs.yaml" in line
    assert line.endswith("line 2")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bogus"], "unknown arguments ['--bogus']"),
        (["-p"], "trailing -p"),
        (["--params-file", "gone.yaml"], "gone.yaml"),
        (["-p", "use_sim_time:=5"], "BOOL"),
        (["--", "--params-file", "mine.yaml"], "ROS would ignore '--params-file mine.yaml'"),
    ],
)
def test_a_bad_command_line_is_one_line(ros, arguments, cause):
    assert cause in last_words(*arguments)


def test_a_parameter_typed_as_for_ros2_launch_is_not_taken_for_a_topic(ros):
    with Program(command("tracker_node", "doomed", "--", "model:=fast")) as program:
        assert program.process.wait(DEADLINE_S) == 1
        assert program.log.endswith("write --ros-args -p model:=fast\n")


@pytest.mark.parametrize(("executable", "name"), [("tracker_node", "tracker"), ("player_node", "player")])
def test_a_section_without_the_namespace_stops_start_up(ros, tmp_path, executable, name):
    (tmp_path / "mine.yaml").write_text(f"{name}:\n  ros__parameters:\n    loop: true\n")
    line = last_words("--params-file", str(tmp_path / "mine.yaml"), executable=executable)
    assert all(part in line for part in ("mine.yaml", f"/doomed/{name}", f"/**/{name}:"))


@pytest.mark.parametrize("home", ["/proc/self", ""], ids=["read-only", "none"])
def test_the_node_runs_without_a_home_to_write_in(new_station, easy_scene, home):
    station = new_station()
    environment = {"HOME": home, "ROS_HOME": "", "ROS_LOG_DIR": ""}
    with Program(command("tracker_node", station.get_namespace()[1:]), environment) as program:
        station.open_camera()
        station.connect(easy_scene.frame(0))
        station.init_target(easy_scene.box(0))
        assert follows(station, easy_scene, 1)
        # Nothing from ROS itself, such as Kilted's warning of an old variable.
        assert all("tracker]: " in line for line in program.log.splitlines())


def test_every_setting_is_a_described_parameter(station):
    declared = [*fields(Settings), *fields(NodeSettings)]
    request = DescribeParameters.Request(names=[field.name for field in declared])
    descriptors = station.call(DescribeParameters, "tracker/describe_parameters", request).descriptors
    for field, descriptor in zip(declared, descriptors, strict=True):
        ranges = [
            (each.from_value, each.to_value) for each in (*descriptor.integer_range, *descriptor.floating_point_range)
        ]
        assert descriptor.description == field.metadata["description"]
        assert ranges == list(filter(None, [field.metadata["within"]]))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("overlay_width", 5, "4096"),
        ("buffer_s", 500, "from 0 to 120"),
        ("buffer_s", np.nan, "120"),
        ("model", "fast", "read-only"),
    ],
)
def test_a_bad_change_is_refused_and_the_track_goes_on(tracking, easy_scene, name, value, cause):
    answer = tracking.set_parameter("tracker", name, value)
    assert not answer.successful
    assert cause in answer.reason
    assert follows(tracking, easy_scene, 1)


def test_without_a_camera_the_node_says_so_and_takes_one_that_starts_late(new_station, easy_scene):
    station = new_station("late")
    with start_tracker("late", "-r", "camera/image_raw:=front/image/compressed", bufer_mb=5) as program:
        answer = station.init_target((10, 10, 20, 20))
        assert (answer.success, answer.message) == (False, "no image has arrived yet")
        assert station.wait_for(lambda: station.statuses)[0].state == TrackerStatus.NO_IMAGE
        station.wait_for(lambda: "nothing publishes it" in program.log)
        assert "No usable image on /late/front/image/compressed" in program.log
        assert "unknown parameters: bufer_mb" in program.log

        station.open_camera(CompressedImage, topic="front/image/compressed")
        assert station.connect(as_ros(compressed_image(easy_scene.frame(0)), header_at(0))).state == TrackerStatus.IDLE
        assert station.wait_for(station.create_publisher(CameraInfo, "front/camera_info", 1).get_subscription_count)


def test_under_sim_time_unstamped_frames_take_the_simulations_clock(new_station, easy_scene):
    station = new_station("sim")
    clock = station.create_publisher(Clock, "/clock", 1)

    def set_clock(seconds):
        def has_arrived():
            clock.publish(Clock(clock=header_at(seconds * 10**9).stamp))
            return any(status.header.stamp.sec == seconds for status in station.statuses)

        station.wait_for(has_arrived, "a status from the watchdog under the new time")

    with start_tracker("sim", use_sim_time=True):
        station.open_camera()
        station.connect(easy_scene.frame(0))
        set_clock(100)
        station.show(as_ros(raw_image(easy_scene.frame(0)), header_at(0)))
        assert station.init_target(easy_scene.box(0)).success
        set_clock(160)
        for _ in range(6):
            status = station.show(as_ros(raw_image(np.zeros((240, 320, 3), np.uint8)), header_at(0)))
    assert (status.state, status.unseen_s) == (TrackerStatus.LOST, pytest.approx(60, abs=0.5))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_node_cleanly(new_station, easy_scene, number):
    station = new_station("signalled")
    with start_tracker("signalled") as program:
        station.open_camera()
        station.connect(easy_scene.frame(0))
        station.init_target(easy_scene.box(0))
        assert program.stop(number) == 0
        assert "Traceback" not in program.log


def test_the_node_sends_nothing_to_the_network(new_station, easy_scene, tmp_path, monkeypatch):
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    # The runtimes keep quiet under CI by themselves, and remember a choice in the home folder.
    monkeypatch.delenv("CI", raising=False)
    for engine in ("auto", "onnxruntime"):
        station, trace = new_station(engine), tmp_path / engine
        tracer = [
            "strace",
            "-f",
            "--seccomp-bpf",
            "-e",
            "trace=connect,sendto,sendmsg,sendmmsg,execve",
            "-o",
            str(trace),
        ]
        with Program([*tracer, *command("tracker_node", engine, engine=engine)], {"HOME": str(tmp_path)}):
            station.open_camera()
            station.connect(easy_scene.frame(0))
            station.init_target(easy_scene.box(0))
            assert follows(station, easy_scene, 1)
        assert "tracker_node" in trace.read_text()
        assert "AF_INET" not in trace.read_text()


GUARDED = """
from rclpy.node import Node
from pw_siamfc_ros.node.process import run_node

class Guarded(Node):
    def __init__(self):
        super().__init__("guarded")
        self.create_guard_condition(lambda: exit(7)).trigger()

run_node("__main__:Guarded")
"""


def test_a_guard_condition_wakes_a_node(ros):
    with Program([sys.executable, "-c", GUARDED]) as program:
        assert program.process.wait(DEADLINE_S) == 7
