"""Runs one node as a process."""

from __future__ import annotations

import ctypes
import os
import pkgutil
import signal
import sys
from pathlib import Path
from threading import Event

import rclpy
from rclpy.signals import SignalHandlerOptions

from pw_siamfc_ros.node.spinner import Spinner

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


def run_node(node_class: str, environment: dict[str, str]) -> None:
    """Spins until a signal, or until a callback raises SystemExit.

    `node_class` is "module:Class". It is imported late: NumPy reads its thread count as it loads, and a signal may
    come meanwhile.
    """
    stopping = Event()
    # rclpy's own handlers shut the context down under a running callback, and now and then leave spin hanging.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    os.environ.update(environment)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    keep_freed_memory()
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = pkgutil.resolve_name(node_class)()
    except (ValueError, OSError) as error:
        rclpy.shutdown()
        sys.exit(f"{Path(sys.argv[0]).name} cannot start: {error}")
    spinner = Spinner(node)
    try:
        while not stopping.is_set():
            spinner.spin_once()
    finally:
        # Ctrl-C under ros2 launch comes twice, and Python puts the default handlers back as it exits.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        spinner.executor.shutdown()
        node.destroy_node()
        rclpy.shutdown()


def keep_freed_memory() -> None:
    """By default glibc hands each frame's memory back, and faulting it in again costs more than the tracking."""
    libc = ctypes.CDLL(None)
    libc.mallopt(M_MMAP_THRESHOLD, 32 << 20)
    libc.mallopt(M_TRIM_THRESHOLD, 256 << 20)
    libc.mallopt(M_ARENA_MAX, 1)  # so that what one thread has freed serves the others
