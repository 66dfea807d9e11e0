"""`detections`, from another node's detector. Import it only where vision_msgs is installed."""

from __future__ import annotations

from collections import deque

from rclpy.node import Node
from vision_msgs.msg import Detection2DArray

from pw_siamfc_ros.node.matched_subscription import MatchedSubscription
from pw_siamfc_ros.sources.clock import NS_PER_S, to_ns
from pw_siamfc_ros.tracking import Box

_KEPT = 100  # messages; over three seconds at 30 Hz
_MOST_APART_NS = NS_PER_S // 2  # a detector may be slow, and pass over frames


class Detector:
    """Its messages wait unread, and cost nothing, until there is a tap."""

    def __init__(self, node: Node) -> None:
        self._recent: deque[Detection2DArray] = deque(maxlen=_KEPT)
        self._subscription = MatchedSubscription(
            node, "detections", [Detection2DArray], lambda messages, _lost: self._recent.extend(messages), _KEPT
        )
        self.match = self._subscription.match

    def box_under(self, point: tuple[float, float], stamp_ns: int) -> tuple[Box, int]:
        """The smallest detection that holds the point at about that time, and its frame's stamp. Else ValueError."""
        self._subscription.serve()
        nearest = min(self._recent, key=lambda message: abs(to_ns(message.header.stamp) - stamp_ns))
        bounds, its_stamp_ns = (each.bbox for each in nearest.detections), to_ns(nearest.header.stamp)
        if abs(its_stamp_ns - stamp_ns) > _MOST_APART_NS:
            raise ValueError("the detector has said nothing of that moment")
        boxes = (
            Box.around(each.center.position.x, each.center.position.y, each.size_x, each.size_y) for each in bounds
        )
        return min((box for box in boxes if box.area and box.holds(*point)), key=lambda box: box.area), its_stamp_ns
