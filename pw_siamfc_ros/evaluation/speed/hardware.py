"""Names the machine that a figure was measured on."""

from __future__ import annotations

import os
import platform
import re
from pathlib import Path

import cv2

from pw_siamfc_ros.evaluation.fingerprints import describe_runtimes


def describe_machine() -> str:
    software = [f"Python {platform.python_version()}", f"OpenCV {cv2.__version__}", *describe_runtimes()]
    return f"{_processor()} ({platform.machine()}, {os.cpu_count()} logical cores); {', '.join(software)}"


def _processor() -> str:
    # Arm boards name themselves in the device tree, and not in cpuinfo.
    board, cpuinfo = Path("/proc/device-tree/model"), Path("/proc/cpuinfo")
    if board.is_file():
        return board.read_text().rstrip("\0")
    named = re.search(r"^model name\s*: (.+)$", cpuinfo.read_text(), re.MULTILINE) if cpuinfo.is_file() else None
    return named[1] if named else platform.processor() or "unknown processor"
