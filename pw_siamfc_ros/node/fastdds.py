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
    # To keep to this machine, ROS adds transports to a profile's, and takes none away: on Humble this one's UDP
    # would reach the network. ROS reads an unknown range as LOCALHOST.
    is_networked = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE", "") in ("", "SUBNET", "SYSTEM_DEFAULT")
    if not is_networked or os.environ.get("ROS_LOCALHOST_ONLY") == "1":
        return {}
    is_allowed = limit_file.exists() and int(limit_file.read_text()) >= RECEIVE_BUFFER_BYTES
    return _environment("fastdds_udp_receiver.xml") if is_allowed else {}


def profile_environment(profile: Path) -> dict[str, str]:
    # Distributions are named in the order of the alphabet. Kilted brought Fast DDS 3, and warns of the old name.
    has_fastdds_3 = os.environ.get("ROS_DISTRO", "") >= "kilted"
    return dict.fromkeys(PROFILE_VARIABLES[1:] if has_fastdds_3 else PROFILE_VARIABLES, str(profile))


def _environment(profile: str) -> dict[str, str]:
    has_variable = any(os.environ.get(name) for name in (*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS"))
    if has_variable or any(Path(name).exists() for name in PROFILES_IN_WORKING_FOLDER):
        return {}
    return profile_environment(get_package_share_path("pw_siamfc_ros") / "config" / profile)
