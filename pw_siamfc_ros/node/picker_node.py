"""Picks the target by eye: shows the camera and the tracks, and sends a tap or a box with its frame's stamp."""

from __future__ import annotations

import time
from typing import Any

from builtin_interfaces.msg import Time
from rclpy.client import Client
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger

from pw_siamfc_ros.imaging.drawing import annotate
from pw_siamfc_ros.imaging.messages import read_frame
from pw_siamfc_ros.msg import TargetArray
from pw_siamfc_ros.node.matched_subscription import MatchedSubscription
from pw_siamfc_ros.node.picker_window import Gesture, PickerWindow
from pw_siamfc_ros.node.picture_queue import PictureQueue
from pw_siamfc_ros.node.target_topics import box_fields, read_box, read_status
from pw_siamfc_ros.srv import ChooseTarget, InitTarget
from pw_siamfc_ros.tracking import Box

HELP = (
    "Click or drag to pick a target. With Ctrl it is added; with Shift the box stays as drawn.\n"
    "Click on a track to make it the primary, and right-click to drop it. Right-click elsewhere to stop all."
)
REDRAW_S, TICK_S, STALE_S = 1 / 30, 0.25, 1.0
STATUS_QOS = QoSProfile(depth=30, reliability=ReliabilityPolicy.BEST_EFFORT)


class PickerNode(Node):
    def __init__(self) -> None:
        super().__init__("picker")
        self._window = PickerWindow(self._on_press, self._on_left, self._on_right)
        self._queue = PictureQueue()
        self.camera = MatchedSubscription(self, "camera/image_raw", [Image, CompressedImage], self._on_images)
        self.create_subscription(TargetArray, "targets", self._queue.add_status, STATUS_QOS)
        self._keep = self.create_publisher(Time, "keep_frame", 10)
        self._init = self.create_client(InitTarget, "init_target")
        self._stop = self.create_client(Trigger, "stop_tracking")
        self._select = self.create_client(ChooseTarget, "select_target")
        self._drop = self.create_client(ChooseTarget, "drop_target")
        self._shown: Any = None
        self._boxes: dict[int, Box] = {}  # of the tracks on show, in fractions of the picture
        self._drawn: tuple[Any, Any] = None, None
        self._image_s, self._answer = -STALE_S, ""
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(REDRAW_S, self._on_redraw, clock=steady)
        self.create_timer(TICK_S, self._on_tick, clock=steady)

    def _on_images(self, messages: list[Any], _lost: int) -> None:
        self._image_s = time.monotonic()
        for image in messages:
            self._queue.add_picture(image, self._image_s)

    def _on_redraw(self) -> None:
        # Events first: a press belongs to the picture that the user saw, not to the next one.
        if not self._window.handle_events():
            raise SystemExit
        image, status = self._queue.to_show(time.monotonic())
        if self._window.is_dragging or (image is self._drawn[0] and status is self._drawn[1]):
            return
        self._drawn = image, status
        try:
            frame = read_frame(image)
        except ValueError as error:
            self._answer = f"Dropped a frame: {error}"
            return
        targets = status.targets if status else []
        self._boxes = {
            each.track_id: read_box(each).scaled(1 / each.image_width, 1 / each.image_height) for each in targets
        }
        results = {
            each.track_id: result._replace(box=self._boxes[each.track_id].scaled(frame.width, frame.height))
            for each in targets
            # The overlay has the tracks drawn on it already.
            if (result := read_status(each)) and not self.camera.topic_name.endswith("/overlay/compressed")
        }
        self._window.show(annotate(frame, results, self._window.largest_picture, status.primary_id if status else 0))
        self._shown = image

    def _on_tick(self) -> None:
        self.camera.match()
        if self._window.is_dragging:  # the tracker needs a few frames to catch up through
            self._keep.publish(self._queue.newest.header.stamp)
        self._update_text()

    def _update_text(self) -> None:
        is_silent = time.monotonic() - self._image_s > STALE_S
        headline = f"No image on {self.camera.topic_name}: {self.camera.explain_silence()}" if is_silent else HELP
        self._window.say(f"{headline}\n{self._answer}")

    def _on_press(self) -> None:
        self._keep.publish(self._shown.header.stamp)

    def _on_left(self, gesture: Gesture) -> None:
        if not (gesture.box.area or gesture.control) and (track_id := self._track_under(gesture)):
            self._call(self._select, ChooseTarget.Request(track_id=track_id))
            return
        how = {"snap": not (gesture.shift and gesture.box.area), "add": gesture.control, "normalized": True}
        self._call(self._init, InitTarget.Request(**box_fields(gesture.box), stamp=self._shown.header.stamp, **how))

    def _on_right(self, gesture: Gesture) -> None:
        if track_id := self._track_under(gesture):
            self._call(self._drop, ChooseTarget.Request(track_id=track_id))
        else:
            self._call(self._stop, Trigger.Request())

    def _track_under(self, click: Gesture) -> int:
        """The smallest one's id, or 0."""
        under = ((box.area, track_id) for track_id, box in self._boxes.items() if box.holds(*click.box.centre))
        return min(under, default=(0, 0))[1]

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
