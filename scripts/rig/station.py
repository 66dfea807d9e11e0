"""A camera and a ground station in one node, driven step by step."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any, TypeVar

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from pw_siamfc_ros.msg import TrackedBox, TrackerStatus
from pw_siamfc_ros.srv import InitTarget
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from pw_siamfc_ros.allocator import keep_freed_memory
from pw_siamfc_ros.node.player_node import to_image
from pw_siamfc_ros.node.target_topics import box_fields
from pw_siamfc_ros.tracking import Box
from rig.isolation import isolate

T = TypeVar("T")
DEADLINE_S = 40.0  # only a failure waits this long
FRAME_NS = 10**9 // 30


@contextmanager
def private_ros() -> Iterator[None]:
    isolate()
    keep_freed_memory()
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield
    finally:
        rclpy.shutdown()


def header_at(stamp_ns: int) -> Header:
    return Header(stamp=Time(nanoseconds=stamp_ns).to_msg(), frame_id="camera_optical_frame")


class Station(Node):
    """`boxes`, `statuses` and `reports` hold what the tracker in the same namespace has sent."""

    def __init__(self, namespace: str) -> None:
        super().__init__("station", namespace=namespace, start_parameter_services=False, enable_rosout=False)
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        self.camera: Any = None
        self.stamp_ns = 1000 * 10**9
        self.boxes, self.statuses = self.record(TrackedBox, "target/bbox"), self.record(TrackerStatus, "target/status")
        self.reports: list[dict[str, Any]] = []
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 100)
        self._clients_by_name: dict[str, Any] = {}

    def record(self, kind: type, topic: str) -> list[Any]:
        messages: list[Any] = []
        self.create_subscription(kind, topic, lambda message: messages.append(message), 1000)
        return messages

    def spin(self, seconds: float) -> None:
        end_s = time.monotonic() + seconds
        self._spinner.spin_once(0)
        while (left_s := end_s - time.monotonic()) > 0:
            self._spinner.spin_once(left_s)

    def wait_for(self, condition: Callable[[], T | None], what: str = "the condition", step_s: float = 0.02) -> T:
        end_s = time.monotonic() + DEADLINE_S
        while not (value := condition()):
            if time.monotonic() > end_s:
                raise TimeoutError(f"waited {DEADLINE_S:.0f} s for {what}")
            self._spinner.spin_once(step_s)
        return value

    def open_camera(self, kind: type = Image, qos: QoSProfile | int = 10, topic: str = "camera/image_raw") -> None:
        """Replaces the camera, if there is one."""
        if self.camera:
            self.destroy_publisher(self.camera)
        self.camera = self.create_publisher(kind, topic, qos)

    def next_header(self) -> Header:
        self.stamp_ns += FRAME_NS
        return header_at(self.stamp_ns)

    def connect(self, message: Any) -> TrackerStatus:
        """Repeats an image until the tracker answers it: each end of a topic learns of the other in its own time."""
        message = self._as_message(message)
        self._ready_client(InitTarget, "init_target")  # now, so that the last frame is still fresh at a pick

        def is_answered() -> bool:
            message.header = self.next_header()
            self.camera.publish(message)
            self.spin(0.05)
            return any(status.header.frame_id for status in self.statuses)

        self.statuses.clear()
        self.wait_for(is_answered, "the tracker to read the camera")
        message.header = self.next_header()
        return self.show(message)

    def show(self, message: Any) -> TrackerStatus:
        """Sends an image message, or a BGR array under the next stamp, and waits for its status."""
        message = self._as_message(message)
        self.statuses.clear()
        self.camera.publish(message)
        return self.wait_for(lambda: next((s for s in self.statuses if s.header == message.header), None), "a status")

    def call(self, kind: Any, name: str, request: Any) -> Any:
        answer = self._ready_client(kind, name).call_async(request)
        self.wait_for(answer.done, f"an answer from {name}")
        return answer.result()

    def init_target(self, box: Any, stamp_ns: int = 0, **flags: bool) -> Any:
        request = InitTarget.Request(**box_fields(Box(*box)), stamp=header_at(stamp_ns).stamp, **flags)
        return self.call(InitTarget, "init_target", request)

    def stop_tracking(self) -> Any:
        return self.call(Trigger, "stop_tracking", Trigger.Request())

    def set_parameter(self, node: str, name: str, value: Any) -> Any:
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return self.call(SetParameters, f"{node}/set_parameters", request).results[0]

    def repeat_until(self, picture: np.ndarray, condition: Callable[[], T | None], what: str = "the condition") -> T:
        """Shows the picture again and again, for an output whose publisher may not have met this node yet."""
        noisy = picture.copy()
        noisy[0, 0] ^= 1  # or the camera would seem frozen
        pictures = cycle([picture, noisy])
        return self.wait_for(lambda: condition() if self.show(next(pictures)) else None, what)

    def next_report(self) -> dict[str, Any]:
        """Diagnostics made after this call: the first to arrive may have been on its way."""
        self.spin(0.05)
        self.reports.clear()
        return self.wait_for(lambda: self.reports[1:], "diagnostics")[-1]

    def _ready_client(self, kind: Any, name: str) -> Any:
        if name not in self._clients_by_name:
            self._clients_by_name[name] = self.create_client(kind, name)
        self.wait_for(self._clients_by_name[name].service_is_ready, name)
        return self._clients_by_name[name]

    def _as_message(self, picture: Any) -> Any:
        return to_image(picture, self.next_header()) if isinstance(picture, np.ndarray) else picture

    def _on_diagnostics(self, array: DiagnosticArray) -> None:
        for status in array.status:
            if status.name == f"{self.get_namespace().rstrip('/')}/tracker":
                values = {pair.key: pair.value for pair in status.values}
                self.reports.append({"level": status.level, "message": status.message, **values})
