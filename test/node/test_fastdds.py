import pytest

pytest.importorskip("rclpy")

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from pw_siamfc_ros.node.fastdds import PROFILE_VARIABLES, publisher_environment, subscriber_environment


@pytest.fixture(autouse=True)
def _no_profile(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in (
        *PROFILE_VARIABLES,
        "FASTDDS_BUILTIN_TRANSPORTS",
        "ROS_LOCALHOST_ONLY",
        "ROS_AUTOMATIC_DISCOVERY_RANGE",
    ):
        monkeypatch.delenv(name, raising=False)


def test_the_shipped_profile_keeps_udp():
    profile = ElementTree.parse(publisher_environment()["FASTRTPS_DEFAULT_PROFILES_FILE"])
    kinds = {
        each.findtext("{*}transport_id"): each.findtext("{*}type")
        for each in profile.iterfind(".//{*}transport_descriptor")
    }
    assert [kinds[used.text] for used in profile.iterfind(".//{*}userTransports/*")] == ["SHM", "UDPv4"]


@pytest.mark.parametrize("name", [*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS", "ROS_LOCALHOST_ONLY"])
def test_a_users_own_setting_stands(monkeypatch, name):
    monkeypatch.setenv(name, "1")
    assert publisher_environment() == subscriber_environment() == {}


def test_a_users_own_file_stands():
    Path("DEFAULT_FASTRTPS_PROFILES.xml").touch()
    assert publisher_environment() == subscriber_environment() == {}


@pytest.mark.parametrize(("limit", "is_used"), [(212992, False), (4194304, True)])
def test_the_receivers_profile_needs_the_kernels_leave(tmp_path, limit, is_used):
    (tmp_path / "rmem_max").write_text(f"{limit}\n")
    assert bool(subscriber_environment(tmp_path / "rmem_max")) == is_used


DEFAULT_CAMERA = """
import numpy as np, rclpy
from rclpy.qos import qos_profile_sensor_data
from rig.programs import Program, command
from rig.station import Station

rclpy.init()
station = Station("default")
station.open_camera(qos=qos_profile_sensor_data)
with Program(command("tracker_node", "default")):
    picture = np.zeros((720, 1280, 3), np.uint8)
    station.connect(picture)
    print(sum(station.show(picture).image_height == 720 for _ in range(30)), "frames")
"""


def test_a_best_effort_720p_camera_on_the_default_transports_loses_no_frame():
    """Real UDP, so in a network of its own that has only loopback."""
    private = ["unshare", "--net", "sh", "-c", 'ip link set lo up && ip route add 224.0.0.0/4 dev lo && exec "$@"', "_"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("no network namespace can be made")
    if not subscriber_environment():
        pytest.skip("net.core.rmem_max is too small for a frame")
    assert "30 frames" in subprocess.check_output([*private, sys.executable, "-c", DEFAULT_CAMERA], text=True)
