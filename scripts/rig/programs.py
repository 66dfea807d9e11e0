"""The installed programs, as child processes."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ament_index_python import get_package_prefix, get_package_share_path

from rig.isolation import DEFAULT_SEGMENT_BYTES, shared_memory_only

PACKAGE = "pw_siamfc_ros"


class Program:
    """Stopped, and killed if need be, at the end of a `with` block."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(environment or {})},
            start_new_session=True,
        )

    @property
    def log(self) -> str:
        file = self._output.fileno()
        return os.pread(file, os.fstat(file).st_size, 0).decode(errors="replace")

    @property
    def is_running(self) -> bool:
        return self.process.poll() is None

    def memory_mb(self, kind: str = "VmRSS") -> float:
        """All that is resident, or a part of it: RssFile is the libraries' code."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{kind}:")[2].split()[0]) * 1024 / 1e6

    @property
    def processor_s(self) -> float:
        """Of all its threads."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def stop(self, number: int = signal.SIGINT, deadline_s: float = 20) -> int:
        """Signals its whole group, as Ctrl-C does. Returns the exit status."""
        if self.is_running:
            os.killpg(self.process.pid, number)
        try:
            return self.process.wait(deadline_s)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            return self.process.wait()

    def __enter__(self) -> Program:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._output.close()


def command(executable: str, namespace: str, *ros_arguments: str, **parameters: object) -> list[str]:
    """What `ros2 run` would start."""
    path = Path(get_package_prefix(PACKAGE), "lib", PACKAGE, executable)
    values = [word for name, value in parameters.items() for word in ("-p", f"{name}:={json.dumps(value)}")]
    return [str(path), "--ros-args", "-r", f"__ns:=/{namespace}", *ros_arguments, *values]


def start_tracker(namespace: str, *ros_arguments: str, **parameters: object) -> Program:
    """As the launch file starts it."""
    shipped = get_package_share_path(PACKAGE) / "config" / "tracker.yaml"
    words = command("tracker_node", namespace, "--params-file", str(shipped), *ros_arguments, **parameters)
    return Program(words, shared_memory_only(DEFAULT_SEGMENT_BYTES))
