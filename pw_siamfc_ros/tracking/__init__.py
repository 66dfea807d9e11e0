"""Image in, box out. Needs neither ROS nor torch."""

from pw_siamfc_ros.tracking.box import Box
from pw_siamfc_ros.tracking.model_file import ModelError
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.settings import Settings
from pw_siamfc_ros.tracking.tracker import Tracker

__all__ = ["Box", "ModelError", "Result", "Settings", "State", "Tracker"]
