"""`target/bearing`."""

from __future__ import annotations

from collections.abc import Callable

from geometry_msgs.msg import Vector3, Vector3Stamped
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo

from pw_siamfc_ros.camera.lens import Lens, info_topic_beside
from pw_siamfc_ros.node.matched_subscription import MatchedSubscription
from pw_siamfc_ros.node.shot import Shot
from pw_siamfc_ros.tracking import Box

INFO_TOPIC = "camera/camera_info"


class Bearing:
    def __init__(self, node: Node, image_topic: str, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._publisher = node.create_publisher(Vector3Stamped, "target/bearing", 10)
        self._info: CameraInfo | None = None
        is_remapped = node.resolve_topic_name(INFO_TOPIC) != node.resolve_topic_name(INFO_TOPIC, only_expand=True)
        topic = INFO_TOPIC if is_remapped else info_topic_beside(image_topic)
        self.calibration = MatchedSubscription(node, topic, [CameraInfo], self._on_info)

    def publish(self, shot: Shot, box: Box) -> None:
        if not self._publisher.get_subscription_count():
            return
        self.calibration.serve()
        if self._info is None:
            self._warn(f"No bearing: no CameraInfo has come on {self.calibration.topic_name}")
            return
        try:
            x, y, z = Lens(self._info).ray(box.centre, shot.size).tolist()
        except ValueError as error:
            self._warn(f"No bearing: {error}")
            return
        self._publisher.publish(Vector3Stamped(header=shot.header, vector=Vector3(x=x, y=y, z=z)))

    def _on_info(self, messages: list[CameraInfo], _lost: int) -> None:
        self._info = messages[-1]
