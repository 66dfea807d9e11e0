"""Keeps a rig's ROS traffic on this machine, and apart from any robot's."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pw_siamfc_ros.node.fastdds import PROFILE_VARIABLES, profile_environment

# The sizes of Fast DDS's own shared memory, which the tracker node flies with, and of the shipped profile's.
DEFAULT_SEGMENT_BYTES, LARGE_SEGMENT_BYTES = 512 << 10, 64 << 20
# A robot's shell may set these. They add transports, name other hosts, or ask for keys that the rig's nodes lack.
_NETWORK_VARIABLES = (
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_ENVIRONMENT_FILE",
    "ROS2_EASY_MODE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",
    "ROS_SECURITY_ENABLE",
    "ROS_STATIC_PEERS",
    "ROS_SUPER_CLIENT",
)
_folder = TemporaryDirectory(prefix="pw_siamfc_rig_")


def isolate() -> None:
    """For this process and those that it starts. Call it before `rclpy.init`."""
    for name in (*_NETWORK_VARIABLES, *PROFILE_VARIABLES):
        os.environ.pop(name, None)
    os.environ.update(
        shared_memory_only(LARGE_SEGMENT_BYTES),
        RMW_IMPLEMENTATION="rmw_fastrtps_cpp",
        # LOCALHOST would add UDP to the profile's transports.
        ROS_AUTOMATIC_DISCOVERY_RANGE="SYSTEM_DEFAULT",
        ROS_DOMAIN_ID=str(50 + os.getpid() % 50),
        ROS_LOG_DIR=_folder.name,
    )


@cache
def shared_memory_only(segment_bytes: int) -> dict[str, str]:
    profile = Path(_folder.name, f"shared_memory_{segment_bytes}.xml")
    template = Path(__file__).with_name("shared_memory_only.xml").read_text()
    profile.write_text(template.replace("SEGMENT_BYTES", str(segment_bytes)))
    return profile_environment(profile)
