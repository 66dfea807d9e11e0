"""Says beforehand where an engine would not start, since an abort cannot be caught."""

from __future__ import annotations

import platform
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np

CORES = Path("/sys/devices/system/cpu")


def engine_fault(engine: str) -> str:
    """The cause and the cure, or nothing."""
    spec = find_spec(engine)
    if not spec or not spec.origin:
        return f"the engine {engine} is not installed: pip install {_sound_release(engine)}"
    present, online = _arm_cores("present"), _arm_cores("online")
    if engine == "openvino":
        has_gap = online and not re.fullmatch(r"0(-\d+)?", online)
        cure = f"install {_sound_release('onnxruntime')}, or switch the cores between on"
        return f"openvino crashes on Arm while only cores {online} are online: {cure}" if has_gap else ""

    # From the source, because its builds go by several names, and `pip install --target` leaves old metadata behind.
    found = re.search(rb'__version__ = "(\d+)\.(\d+)', Path(spec.origin).read_bytes())
    if not found:
        return ""
    version = int(found[1]), int(found[2])
    name = f"onnxruntime {version[0]}.{version[1]}"
    if version < (1, 19) and not np.__version__.startswith("1."):
        return f"{name} cannot load beside NumPy {np.__version__}: install 'numpy<2'"
    # These size a table by the cores that are online, and index it by the numbers of all. A build without assertions
    # does not abort, but corrupts its heap.
    if (1, 19) <= version < (1, 27) and online != present:
        return (
            f"{name} crashes on Arm while cores are offline: install {_sound_release(engine)}, or switch all cores on"
        )
    return ""


def _sound_release(engine: str) -> str:
    if engine != "onnxruntime" or platform.machine() != "aarch64":
        return engine
    return "onnxruntime==1.18.1" if sys.version_info < (3, 11) else "'onnxruntime>=1.27'"


def _arm_cores(kind: str) -> str:
    """A list such as 0-3,6. Empty on other processors."""
    return (CORES / kind).read_text().strip() if platform.machine() == "aarch64" and (CORES / kind).exists() else ""
