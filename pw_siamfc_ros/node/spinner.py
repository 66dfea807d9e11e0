"""Waits for a node's work, and does it."""

from __future__ import annotations

from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

LONGEST_WAIT_NS = 200_000_000  # Python sees a signal only between waits


class Spinner:
    """Serves the node's `camera`, a `MatchedSubscription`, itself, and wakes an executor only for the rest.

    For each message an executor builds its wait set twice, in Python, which costs half as much as tracking a frame.
    The events executor is cheaper, but under overload its queue grows without end and services wait behind it.
    """

    def __init__(self, node: Node) -> None:
        self._node, self._camera = node, getattr(node, "camera", None)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(node)

    def spin_once(self) -> None:
        """At most one frame and one other callback, so that neither can starve the other."""
        node, frames = self._node, self._camera and self._camera.subscription
        others = [each for each in node.subscriptions if self.executor.can_execute(each)]
        subscriptions = [*others, frames] if frames else others
        timers, clients, services = list(node.timers), list(node.clients), list(node.services)
        wait_set = rclpy_implementation.WaitSet(
            len(subscriptions), 0, len(timers), len(clients), len(services), 0, node.context.handle
        )
        for add, entities in (
            (wait_set.add_subscription, subscriptions),
            (wait_set.add_timer, timers),
            (wait_set.add_client, clients),
            (wait_set.add_service, services),
        ):
            for entity in entities:
                add(entity.handle)
        wait_set.wait(LONGEST_WAIT_NS)

        ready = sum(len(wait_set.get_ready_entities(kind)) for kind in ("subscription", "timer", "client", "service"))
        if self._camera and frames and wait_set.is_ready("subscription", len(others)):
            self._camera.serve()
            ready -= 1
        if ready:
            self.executor.spin_once(0)
