"""A subscription that takes its type and QoS from whoever publishes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

DEPTH = 3


class MatchedSubscription:
    """Neither fixed QoS works: reliable hears no best-effort camera, and best-effort loses most large frames.

    `on_messages` gets all that were waiting, oldest first, and how many before them were lost.
    Call `match` a few times a second.
    """

    def __init__(
        self, node: Node, topic: str, types: Sequence[type], on_messages: Callable[[list[Any], int], None]
    ) -> None:
        self._node, self._topic, self._on_messages = node, topic, on_messages
        self._types = {f"sensor_msgs/msg/{kind.__name__}": kind for kind in types}
        self.topic_name = node.resolve_topic_name(topic)
        self._publishers: list[Any] = []
        self._subscription: Any = None
        self._offer: tuple[type, QoSProfile] | None = None
        self._last_number: int | None = None
        self.match()

    def match(self) -> None:
        self._publishers = self._node.get_publishers_info_by_topic(self._topic)
        offer = self._common_offer()
        if offer is None or offer == self._offer:
            return
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        kind, qos = self._offer = offer
        # Humble passes no message info.
        callback = self._take if hasattr(Subscription, "CallbackType") else lambda message: self._take(message, {})
        self._subscription = self._node.create_subscription(kind, self._topic, callback, qos)
        self._last_number = None
        self._node.get_logger().info(f"Reading {kind.__name__} from {self.topic_name}, {qos.reliability.short_key}")

    def explain_silence(self) -> str:
        offer = self._common_offer()
        if not self._publishers:
            return "nothing publishes it"
        if offer is None:
            return f"its type is {self._publishers[0].topic_type}, not {' or '.join(self._types)}"
        if offer[1].reliability == ReliabilityPolicy.BEST_EFFORT:
            return "its publisher is best-effort, and may need config/fastdds_large_images.xml for large frames"
        return "its publisher is silent"

    def _common_offer(self) -> tuple[type, QoSProfile] | None:
        """The most that every publisher offers."""
        usable = [publisher for publisher in self._publishers if publisher.topic_type in self._types]
        if not usable:
            return None
        reliable = all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in usable)
        latched = all(each.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in usable)
        return self._types[usable[-1].topic_type], QoSProfile(
            depth=DEPTH,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )

    def _take(self, message: Any, info: Any) -> None:
        # The executor hands over the oldest message. Taking the rest here lets the caller go straight to the newest.
        messages, subscription = [message], self._subscription
        with subscription.handle:
            while len(messages) <= DEPTH and (taken := subscription.handle.take_message(subscription.msg_type, False)):
                messages.append(taken[0])
                info = taken[1]
        number = info.get("publication_sequence_number") if len(self._publishers) == 1 else None
        lost = max(number - self._last_number - len(messages), 0) if number and self._last_number else 0
        self._last_number = number
        self._on_messages(messages, lost)
