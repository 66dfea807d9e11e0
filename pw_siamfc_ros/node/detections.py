"""`target/detections`. Import it only where vision_msgs is installed."""

from __future__ import annotations

from rclpy.node import Node
from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

from pw_siamfc_ros.tracking import Result


class Detections:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(Detection2DArray, "target/detections", 10)

    def publish(self, header: Header, track_id: int, sighting: Result | None) -> None:
        if not self._publisher.get_subscription_count():
            return
        message = Detection2DArray(header=header)
        if sighting:
            guess = ObjectHypothesisWithPose()
            guess.hypothesis.class_id, guess.hypothesis.score = "target", float(sighting.score)
            detection = Detection2D(header=header, id=str(track_id), results=[guess])
            bbox = detection.bbox
            bbox.center.position.x, bbox.center.position.y = map(float, sighting.box.centre)
            bbox.size_x, bbox.size_y = float(sighting.box.width), float(sighting.box.height)
            message.detections = [detection]
        self._publisher.publish(message)
