"""`target/bbox` and `target/status` for the primary target, and `targets` for all."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Header

from pw_siamfc_ros.msg import TargetArray, TrackedBox, TrackerStatus
from pw_siamfc_ros.node.live_tracks import Sought
from pw_siamfc_ros.tracking import Box, Result, State

STATE_CODES = {state: getattr(TrackerStatus, state.name) for state in State}


class TargetTopics:
    def __init__(self, node: Node) -> None:
        self._boxes = node.create_publisher(TrackedBox, "target/bbox", 10)
        self._status = node.create_publisher(TrackerStatus, "target/status", 10)
        self._targets = node.create_publisher(TargetArray, "targets", 10)

    def publish_sighting(self, track_id: int, sought: Sought) -> None:
        self._boxes.publish(TrackedBox(header=sought.header, **_shared_fields(track_id, sought)))

    def publish_status(
        self, header: Header, size: tuple[int, int], tracks: Mapping[int, Sought], primary_id: int, *, no_image: bool
    ) -> None:
        statuses = {
            track_id: _status(track_id, sought, header if no_image else None)
            for track_id, sought in tracks.items()
            if track_id == primary_id or self._targets.get_subscription_count()
        }
        state = TrackerStatus.NO_IMAGE if no_image else TrackerStatus.IDLE
        self._status.publish(
            statuses.get(primary_id)
            or TrackerStatus(header=header, state=state, image_width=size[0], image_height=size[1])
        )
        if self._targets.get_subscription_count():
            self._targets.publish(TargetArray(header=header, primary_id=primary_id, targets=list(statuses.values())))


def read_status(status: TrackerStatus) -> Result | None:
    """The tracker's result for a frame, where the message holds one."""
    state = next((state for state, code in STATE_CODES.items() if code == status.state), None)
    return Result(read_box(status), status.score, state, status.unseen_s) if state else None


def read_box(message: Any) -> Box:
    return Box(message.x, message.y, message.width, message.height)


def box_fields(box: Box) -> dict[str, float]:
    """Messages take Python's own floats only."""
    return dict(zip(Box._fields, map(float, box), strict=True))


def _status(track_id: int, sought: Sought, without_image: Header | None) -> TrackerStatus:
    state = TrackerStatus.NO_IMAGE if without_image else STATE_CODES[sought.result.state]
    header, unseen_s = without_image or sought.header, float(sought.result.unseen_s)
    return TrackerStatus(header=header, state=state, unseen_s=unseen_s, **_shared_fields(track_id, sought))


def _shared_fields(track_id: int, sought: Sought) -> dict[str, Any]:
    size = {"image_width": sought.size[0], "image_height": sought.size[1]}
    return {"track_id": track_id, "score": float(sought.result.score), **size, **box_fields(sought.result.box)}
