"""Image in, box out. Needs neither ROS nor torch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.tracking.result import Result, State
from pw_siamfc_ros.tracking.settings import Settings

if TYPE_CHECKING:
    from pw_siamfc_ros.inference.model_file import ModelError
    from pw_siamfc_ros.tracking.multi_tracker import MultiTracker
    from pw_siamfc_ros.tracking.tracker import Tracker

__all__ = ["Box", "ModelError", "MultiTracker", "Result", "Settings", "State", "Tracker"]
_LOADED_ON_USE = {  # `--help` needs no OpenCV
    "ModelError": "inference.model_file",
    "MultiTracker": "tracking.multi_tracker",
    "Tracker": "tracking.tracker",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"pw_siamfc_ros.{_LOADED_ON_USE[name]}"), name)
