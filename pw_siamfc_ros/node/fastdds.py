"""The Fast DDS profile for large images."""

import os
from pathlib import Path

from ament_index_python import get_package_share_path

# Fast DDS 2 reads the first of each pair, and Fast DDS 3 the second.
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
PROFILES_IN_WORKING_FOLDER = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")


def large_image_environment() -> dict[str, str]:
    """Variables for a process that publishes images; none if the user has set the transports up already."""
    if (
        any(os.environ.get(name) for name in (*PROFILE_VARIABLES, "FASTDDS_BUILTIN_TRANSPORTS"))
        or any(Path(name).exists() for name in PROFILES_IN_WORKING_FOLDER)
        # The profile's UDP would reach past this machine.
        or os.environ.get("ROS_LOCALHOST_ONLY") == "1"
    ):
        return {}
    profile = get_package_share_path("pw_siamfc_ros") / "config" / "fastdds_large_images.xml"
    return dict.fromkeys(PROFILE_VARIABLES, str(profile))
