"""Picks the target by eye: shows the camera and the track, and sends a dragged box with its frame's stamp."""

from __future__ import annotations

import time
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.client import Client
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger

from pw_siamfc_ros.camera.messages import read_frame
from pw_siamfc_ros.camera.preview import preview
from pw_siamfc_ros.msg import TrackerStatus
from pw_siamfc_ros.node.matched_subscription import MatchedSubscription
from pw_siamfc_ros.node.picker_window import PickerWindow
from pw_siamfc_ros.node.target_topics import box_fields, read_status
from pw_siamfc_ros.srv import InitTarget
from pw_siamfc_ros.tracking import Box

HELP = "Drag a box around the target. Right-click to stop tracking."
REDRAW_S, TICK_S, STALE_S = 1 / 30, 0.25, 1.0


class PickerNode(Node):
    def __init__(self) -> None:
        super().__init__("picker")
        self._window = PickerWindow(self._on_press, self._on_box, lambda: self._call(self._stop, Trigger.Request()))
        self.camera = MatchedSubscription(self, "camera/image_raw", [Image, CompressedImage], self._on_images)
        self.create_subscription(TrackerStatus, "target/status", self._on_status, qos_profile_sensor_data)
        self._keep = self.create_publisher(Time, "keep_frame", 10)
        self._init = self.create_client(InitTarget, "init_target")
        self._stop = self.create_client(Trigger, "stop_tracking")
        self._newest: Any = None
        self._shown: Any = None
        self._status: TrackerStatus | None = None
        self._image_s = self._status_s = -STALE_S
        self._needs_drawing, self._answer = False, ""
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(REDRAW_S, self._on_redraw, clock=steady)
        self.create_timer(TICK_S, self._on_tick, clock=steady)

    def _on_images(self, messages: list[Any], _lost: int) -> None:
        self._newest, self._image_s, self._needs_drawing = messages[-1], time.monotonic(), True

    def _on_status(self, status: TrackerStatus) -> None:
        self._status, self._status_s = status, time.monotonic()
        self._needs_drawing = self._newest is not None

    def _on_redraw(self) -> None:
        # Events first: a press belongs to the picture that the user saw, not to the next one.
        if not self._window.handle_events():
            raise SystemExit
        if self._window.is_dragging or not self._needs_drawing:
            return
        self._needs_drawing = False
        try:
            frame = read_frame(self._newest)
        except ValueError as error:
            self._answer = f"Dropped a frame: {error}"
            return
        status, result = self._status, None
        # The overlay has the track drawn on it already.
        is_fresh = time.monotonic() - self._status_s < STALE_S
        if status and is_fresh and not self.camera.topic_name.endswith("/overlay/compressed"):
            result = read_status(status)
            if result:
                result = result._replace(box=Box(*(value * frame.width / status.image_width for value in result.box)))
        self._window.show(preview(frame, result, self._window.largest_picture))
        self._shown = self._newest

    def _on_tick(self) -> None:
        self.camera.match()
        if self._window.is_dragging:  # the tracker needs a few frames to catch up through
            self._keep.publish(self._newest.header.stamp)
        self._update_text()

    def _update_text(self) -> None:
        is_silent = time.monotonic() - self._image_s > STALE_S
        headline = f"No image on {self.camera.topic_name}: {self.camera.explain_silence()}" if is_silent else HELP
        self._window.say(f"{headline}\n{self._answer}")

    def _on_press(self) -> None:
        self._keep.publish(self._shown.header.stamp)

    def _on_box(self, box: Box) -> None:
        self._call(self._init, InitTarget.Request(**box_fields(box), normalized=True, stamp=self._shown.header.stamp))

    def _call(self, client: Client, request: Any) -> None:
        if not client.service_is_ready():
            self._report(f"No tracker offers {self.resolve_service_name(client.srv_name)}")
            return
        self._answer = "Waiting for the tracker"
        client.call_async(request).add_done_callback(lambda call: self._on_answer(call.result()))

    def _on_answer(self, response: Any) -> None:
        self._report(f"{'Done' if response.success else 'Refused'}: {response.message}")

    def _report(self, answer: str) -> None:
        self._answer = answer
        self._update_text()
        self.get_logger().info(answer)
