"""The runtimes that run an ONNX graph. Import them only through here: this switches their telemetry off."""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from pw_siamfc_ros.inference.engine_faults import engine_fault

# Arrays in the order of the graph's inputs, to its outputs. The next call may overwrite those.
Graph = Callable[..., list[np.ndarray]]


def import_openvino() -> ModuleType:
    # The converter reports usage as it loads. OpenVINO starts without it where it cannot be imported.
    converter = "openvino.tools.ovc"
    blocked = sys.modules.setdefault(converter, None) is None  # type: ignore[arg-type]
    try:
        import openvino
    finally:
        if blocked:
            del sys.modules[converter]
    return openvino


def import_onnxruntime() -> ModuleType:
    if fault := engine_fault("onnxruntime"):
        raise ValueError(fault)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    return onnxruntime


def usable_engines(engine: str) -> list[str]:
    """Those that `engine` stands for and that can start on this machine, the fastest first. At least one."""
    by_speed = ["openvino", "onnxruntime"] if _is_x86() else ["onnxruntime", "openvino"]
    faults = {name: engine_fault(name) for name in (by_speed if engine == "auto" else [engine])}
    if usable := [name for name, fault in faults.items() if not fault]:
        return usable
    raise ValueError("; ".join(faults.values()))


def compile_graph(onnx_bytes: bytes, engine: str, threads: int = 1, *, exact: bool = False) -> Graph:
    """Unless `exact`, OpenVINO runs float layers in 16 bits where the processor can."""
    return _on_openvino(onnx_bytes, threads, exact) if engine == "openvino" else _on_onnxruntime(onnx_bytes, threads)


def _is_x86() -> bool:
    return platform.machine() in ("x86_64", "AMD64")


@cache
def _openvino_core() -> Any:
    """One, for good. Each swaps the thread's signal stack for its own, and two can leave a freed one in place."""
    return import_openvino().Core()


def _on_openvino(onnx_bytes: bytes, threads: int, exact: bool) -> Graph:
    core = _openvino_core()
    # Pinning would put every tracker on the same core.
    options: dict[str, object] = {"INFERENCE_NUM_THREADS": threads, "NUM_STREAMS": 1, "ENABLE_CPU_PINNING": False}
    if exact:
        options["INFERENCE_PRECISION_HINT"] = "f32"
    if not _is_x86():
        # On Arm its int8 kernels give wrong numbers (2025.4) or do not compile (2026.4): it runs in floats there.
        options["LP_TRANSFORMS_MODE"] = False
    request = core.compile_model(core.read_model(onnx_bytes), "CPU", options).create_infer_request()
    inputs = [tensor.data for tensor in request.input_tensors]
    outputs = [tensor.data for tensor in request.output_tensors]

    def run(*arrays: np.ndarray) -> list[np.ndarray]:
        for buffer, array in zip(inputs, arrays, strict=True):
            buffer[...] = array
        request.infer(share_outputs=True)
        return outputs

    return run


def _on_onnxruntime(onnx_bytes: bytes, threads: int) -> Graph:
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(onnx_bytes, options, providers=["CPUExecutionProvider"])
    names = [node.name for node in session.get_inputs()]
    return lambda *arrays: session.run(None, dict(zip(names, arrays, strict=True)))
