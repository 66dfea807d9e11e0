import pytest

pytest.importorskip("rclpy")

import os
import shutil
import subprocess
import sys
from pathlib import Path

from pw_siamfc_ros.node.fastdds import (
    PROFILE_VARIABLES,
    profile_environment,
    publisher_environment,
    subscriber_environment,
)

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"


@pytest.fixture(autouse=True)
def _no_profile(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in (*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS", "ROS_LOCALHOST_ONLY", RANGE):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("name", [*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS"])
def test_a_users_own_setting_stands(monkeypatch, name):
    monkeypatch.setenv(name, "1")
    assert publisher_environment() == subscriber_environment() == {}


def test_a_users_own_file_stands():
    Path("DEFAULT_FASTRTPS_PROFILES.xml").touch()
    assert publisher_environment() == subscriber_environment() == {}


@pytest.mark.parametrize(("distribution", "is_old"), [("humble", True), ("jazzy", True), ("kilted", False)])
def test_the_old_variable_is_set_only_where_it_is_needed(monkeypatch, distribution, is_old):
    monkeypatch.setenv("ROS_DISTRO", distribution)
    assert ("FASTRTPS_DEFAULT_PROFILES_FILE" in publisher_environment()) == is_old


@pytest.mark.parametrize(
    "setting", ["ROS_LOCALHOST_ONLY=1", *(f"{RANGE}={value}" for value in ("LOCALHOST", "localhost", "OFF"))]
)
def test_the_receivers_udp_is_left_out_on_one_machine(monkeypatch, tmp_path, setting):
    (tmp_path / "rmem_max").write_text("4194304\n")
    monkeypatch.setenv(*setting.split("="))
    assert subscriber_environment(tmp_path / "rmem_max") == {}


@pytest.mark.parametrize(("limit", "is_used"), [(212992, False), (4194304, True)])
def test_the_receivers_profile_needs_the_kernels_leave(tmp_path, limit, is_used):
    (tmp_path / "rmem_max").write_text(f"{limit}\n")
    assert bool(subscriber_environment(tmp_path / "rmem_max")) == is_used


CAMERA = """
import numpy as np, rclpy, sys
from pathlib import Path
from rclpy.qos import qos_profile_sensor_data
from rig.programs import Program, command
from rig.station import Station

rclpy.init()
station = Station("default")
station.open_camera(qos=qos_profile_sensor_data)
with Program(command("tracker_node", "default")):
    picture = np.zeros((int(sys.argv[1]), int(sys.argv[1]) * 16 // 9, 3), np.uint8)
    station.connect(picture)
    frames = sum(station.show(picture).image_height == len(picture) for _ in range(30))
print(frames, Path("/proc/net/dev").read_text().partition("radio:")[2].split()[9])
"""
# The radio's other end is in the same namespace. Without IPv6, the kernel sends nothing over it by itself.
NETWORK = """
echo 1 > /proc/sys/net/ipv6/conf/default/disable_ipv6
set -e
ip link add radio type veth peer name air
ip address add 192.0.2.1/24 dev radio
for link in lo air radio; do ip link set $link up; done
ip route add default dev radio
exec "$@"
"""


def fly(height, environment):
    """Real UDP, so in a network of its own. Returns the frames of 30 that arrived, and the packets on the radio."""
    private = ["unshare", "--net", "sh", "-c", NETWORK, "_"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"]).returncode:
        pytest.skip("no network namespace can be made")
    words = [*private, sys.executable, "-c", CAMERA, str(height)]
    return tuple(map(int, subprocess.check_output(words, env=os.environ | environment, text=True).split()[-2:]))


def test_a_best_effort_720p_camera_on_the_default_transports_loses_no_frame():
    if not subscriber_environment():
        pytest.skip("net.core.rmem_max is too small for a frame")
    assert fly(720, {})[0] == 30


@pytest.mark.parametrize(("discovery", "is_heard"), [("SUBNET", True), ("LOCALHOST", False)])
def test_the_exported_profile_carries_1080p_and_leaves_the_network_to_ros(discovery, is_heard):
    humbles = {"ROS_LOCALHOST_ONLY": str(int(not is_heard))} if os.environ["ROS_DISTRO"] == "humble" else {}
    frames, packets = fly(1080, publisher_environment() | {RANGE: discovery} | humbles)
    assert (frames, packets > 0) == (30, is_heard)


def test_the_exported_profile_keeps_to_this_machine_under_humbles_localhost_only(tmp_path):
    """Humble switches the built-in transports off and adds two of its own. Here the profile does so in its place."""
    profile = Path(publisher_environment()["FASTDDS_DEFAULT_PROFILES_FILE"]).read_text()
    loopback = "<type>UDPv4</type><interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>"
    for name, transport in (("loopback", loopback), ("small_memory", "<type>SHM</type>")):
        identity = f"<transport_id>{name}</transport_id>"
        descriptor = f"<transport_descriptor>{identity}{transport}</transport_descriptor>"
        profile = profile.replace("</transport_descriptors>", f"{descriptor}</transport_descriptors>")
        profile = profile.replace("</userTransports>", f"{identity}</userTransports>")
    (tmp_path / "humble.xml").write_text(profile.replace("<useBuiltinTransports>true", "<useBuiltinTransports>false"))
    assert fly(1080, profile_environment(tmp_path / "humble.xml")) == (30, 0)
