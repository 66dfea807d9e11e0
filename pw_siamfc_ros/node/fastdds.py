"""The Fast DDS profiles for large images. Each is chosen only if the user has not set the transports up."""

import os
from pathlib import Path

from ament_index_python import get_package_share_path

# Fast DDS 2 reads the first of each pair, and Fast DDS 3 the second.
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
PROFILES_IN_WORKING_FOLDER = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")
RECEIVE_BUFFER_BYTES = 4 << 20
RECEIVE_BUFFER_LIMIT = Path("/proc/sys/net/core/rmem_max")


def publisher_environment() -> dict[str, str]:
    return _environment("fastdds_large_images.xml")


def subscriber_environment(limit_file: Path = RECEIVE_BUFFER_LIMIT) -> dict[str, str]:
    # Under LOCALHOST, ROS adds shared memory to any profile.
    if os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST":
        return {}
    is_allowed = limit_file.exists() and int(limit_file.read_text()) >= RECEIVE_BUFFER_BYTES
    return _environment("fastdds_udp_receiver.xml") if is_allowed else {}


def _environment(profile: str) -> dict[str, str]:
    if (
        any(os.environ.get(name) for name in (*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS"))
        or any(Path(name).exists() for name in PROFILES_IN_WORKING_FOLDER)
        # A profile's UDP would reach past this machine.
        or os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    ):
        return {}
    return dict.fromkeys(PROFILE_VARIABLES, str(get_package_share_path("pw_siamfc_ros") / "config" / profile))
