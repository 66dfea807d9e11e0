"""A subscription that takes its type and QoS from whoever publishes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

DEPTH = 2  # each is a whole frame of memory inside DDS


class NoExecutor(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class MatchedSubscription:
    """Neither fixed QoS works: reliable hears no best-effort camera, and best-effort loses most large frames.

    Call `match` a few times a second. `serve` gives `on_messages` all that are waiting, oldest first, and how many
    before them were lost. No executor does that: it would hand over the oldest message, and only that one.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        types: Sequence[type],
        on_messages: Callable[[list[Any], int], None],
        depth: int = DEPTH,
    ) -> None:
        self._node, self._topic, self._on_messages, self._depth = node, topic, on_messages, depth
        self._types = {f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}": kind for kind in types}
        self.topic_name = node.resolve_topic_name(topic)
        self._publishers: list[Any] = []
        self.subscription: Any = None
        self._offer: tuple[type, QoSProfile] | None = None
        self._last_number: int | None = None
        self.match()

    def match(self) -> None:
        self._publishers = self._node.get_publishers_info_by_topic(self._topic)
        offer = self._common_offer()
        if offer is None or offer == self._offer:
            return
        if self.subscription:
            self._node.destroy_subscription(self.subscription)
        kind, qos = self._offer = offer
        self.subscription = self._node.create_subscription(
            kind, self._topic, lambda _: None, qos, callback_group=NoExecutor()
        )
        self._last_number = None
        self._node.get_logger().info(f"Reading {kind.__name__} from {self.topic_name}, {qos.reliability.short_key}")

    def serve(self) -> None:
        if not self.subscription:
            return
        with self.subscription.handle:
            take = partial(self.subscription.handle.take_message, self.subscription.msg_type, False)
            taken = list(islice(iter(take, None), self._depth))
        if not taken:
            return
        # Humble does not number messages.
        number = taken[-1][1].get("publication_sequence_number") if len(self._publishers) == 1 else None
        lost = max(number - self._last_number - len(taken), 0) if number and self._last_number else 0
        self._last_number = number
        self._on_messages([message for message, _info in taken], lost)

    def explain_silence(self) -> str:
        offer = self._common_offer()
        if not self._publishers:
            return "nothing publishes it"
        if offer is None:
            return f"its type is {self._publishers[0].topic_type}, not {' or '.join(self._types)}"
        if offer[1].reliability == ReliabilityPolicy.BEST_EFFORT:
            return "its publisher is best-effort, which can lose every large frame (see docs/cameras.md)"
        return "it has a publisher, but no good frame comes"

    def _common_offer(self) -> tuple[type, QoSProfile] | None:
        """The most that every publisher offers."""
        usable = [publisher for publisher in self._publishers if publisher.topic_type in self._types]
        if not usable:
            return None
        reliable = all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in usable)
        latched = all(each.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for each in usable)
        return self._types[usable[-1].topic_type], QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
