"""`/diagnostics`: counts since the start; rates, times and complaints over the last second."""

from __future__ import annotations

import time
from statistics import median

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from pw_siamfc_ros.sources.clock import ANOTHER_CLOCK_S

PERIOD_S = 1.0
COUNTS = ("received_frames", "processed_frames", "skipped_frames", "bad_frames")


class Diagnostics:
    def __init__(self, node: Node, image_topic: str) -> None:
        self._node, self._image_topic = node, image_topic
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.counts = dict.fromkeys(COUNTS, 0)
        self._begin_period()

    def record_time(self, name: str, seconds: float) -> None:
        self._times_s.setdefault(name, []).append(seconds)

    def complain(self, text: str) -> None:
        """The next report warns with this. It replaces an earlier complaint with the same words before its colon."""
        self._complaints[text.partition(":")[0]] = text

    def is_due(self) -> bool:
        return time.monotonic() - self._began_s > 0.9 * PERIOD_S

    def publish(self, facts: dict[str, object], error: str | None, oldest_frame_s: float) -> None:
        elapsed_s = time.monotonic() - self._began_s
        new = {name: count - self._counts_before[name] for name, count in self.counts.items()}
        medians_s = {name: median(times_s) for name, times_s in self._times_s.items()}
        values = {
            **facts,
            "input_rate_hz": f"{new['received_frames'] / elapsed_s:.1f}",
            "output_rate_hz": f"{new['processed_frames'] / elapsed_s:.1f}",
            **{f"{name}_ms": f"{1000 * seconds:.3f}" for name, seconds in medians_s.items()},
            **self.counts,
        }
        if new["skipped_frames"] > new["processed_frames"] / 10:
            self.complain("Skipping frames")
        age_s = medians_s.get("frame_age", 0.0)
        if oldest_frame_s < abs(age_s) < ANOTHER_CLOCK_S:
            self.complain(f"Frames are {abs(age_s):.1f} s {'old' if age_s > 0 else 'ahead'} by this node's clock")
        problems = [*([error] if error else []), *self._complaints.values()]
        running = "Running" if abs(age_s) < ANOTHER_CLOCK_S else "Running; stamps follow another clock than this node's"
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR if error else DiagnosticStatus.WARN if problems else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            message="; ".join(problems) or running,
            hardware_id=self._image_topic,
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)
        self._begin_period()

    def _begin_period(self) -> None:
        self._began_s, self._counts_before = time.monotonic(), dict(self.counts)
        self._times_s: dict[str, list[float]] = {}
        self._complaints: dict[str, str] = {}
