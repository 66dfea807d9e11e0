"""`/diagnostics`: counts since the start; rates and times over the last second."""

from __future__ import annotations

import time
from statistics import median

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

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

    def is_due(self) -> bool:
        return time.monotonic() - self._began_s > 0.9 * PERIOD_S

    def publish(self, facts: dict[str, object], error: str | None) -> None:
        elapsed_s = time.monotonic() - self._began_s
        new = {name: count - self._counts_before[name] for name, count in self.counts.items()}
        values = {
            **facts,
            "input_rate_hz": f"{new['received_frames'] / elapsed_s:.1f}",
            "output_rate_hz": f"{new['processed_frames'] / elapsed_s:.1f}",
            **{f"{name}_ms": f"{1000 * median(times_s):.3f}" for name, times_s in self._times_s.items()},
            **self.counts,
        }
        level, summary = DiagnosticStatus.OK, "Running"
        if error:
            level, summary = DiagnosticStatus.ERROR, error
        elif new["bad_frames"]:
            level, summary = DiagnosticStatus.WARN, "Dropping malformed frames"
        elif new["skipped_frames"] > new["processed_frames"] / 10:
            level, summary = DiagnosticStatus.WARN, "Skipping frames"
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=summary,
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
