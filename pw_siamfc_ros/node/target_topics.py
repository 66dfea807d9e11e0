"""`target/bbox` and `target/status`."""

from __future__ import annotations

from typing import Any

from rclpy.node import Node
from std_msgs.msg import Header

from pw_siamfc_ros.msg import TrackedBox, TrackerStatus
from pw_siamfc_ros.node.buffered_frame import BufferedFrame
from pw_siamfc_ros.tracking import Box, Result, State

STATE_CODES = {state: getattr(TrackerStatus, state.name) for state in State}


class TargetTopics:
    def __init__(self, node: Node) -> None:
        self._boxes = node.create_publisher(TrackedBox, "target/bbox", 10)
        self._status = node.create_publisher(TrackerStatus, "target/status", 10)

    def publish_sighting(self, frame: BufferedFrame, track_id: int, result: Result) -> None:
        self._boxes.publish(TrackedBox(header=frame.header, **_shared_fields(frame, track_id, result)))

    def publish_status(
        self, header: Header, frame: BufferedFrame | None, track_id: int, result: Result | None, *, no_image: bool
    ) -> None:
        state = TrackerStatus.NO_IMAGE if no_image else STATE_CODES[result.state] if result else TrackerStatus.IDLE
        unseen_s, fields = float(result.unseen_s) if result else 0.0, _shared_fields(frame, track_id, result)
        self._status.publish(TrackerStatus(header=header, state=state, unseen_s=unseen_s, **fields))


def read_status(status: TrackerStatus) -> Result | None:
    """The tracker's result for a frame, where the message holds one."""
    state = next((state for state, code in STATE_CODES.items() if code == status.state), None)
    box = Box(status.x, status.y, status.width, status.height)
    return Result(box, status.score, state, status.unseen_s) if state else None


def box_fields(box: Box) -> dict[str, float]:
    """Messages take Python's own floats only."""
    return dict(zip(Box._fields, map(float, box), strict=True))


def _shared_fields(frame: BufferedFrame | None, track_id: int, result: Result | None) -> dict[str, Any]:
    size = {"image_width": frame.size[0], "image_height": frame.size[1]} if frame else {}
    target = {"score": float(result.score), **box_fields(result.box)} if result else {}
    return {"track_id": track_id, **size, **target}
