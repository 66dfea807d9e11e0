"""Waits for a node's work, and does it."""

from __future__ import annotations

from rclpy.executors import SingleThreadedExecutor
from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

LONGEST_WAIT_NS = 200_000_000  # Python sees a signal only between waits


class Spinner(SingleThreadedExecutor):
    """Serves the node's `camera`, a `MatchedSubscription`, and its guard conditions itself; the executor, the rest.

    The executor builds its wait set twice for each message, in Python, which costs a point of a core at 30 Hz.
    The events executor is cheaper, but under overload its queue grows without end and services wait behind it.
    """

    def can_execute(self, entity: object) -> bool:
        # A trigger goes to the first wait that sees it, so only ours may look.
        return not isinstance(entity, GuardCondition) and super().can_execute(entity)

    def serve(self, node: Node) -> None:
        """One round, so that neither frames nor other callbacks can starve the other."""
        own = {guard: guard.callback for guard in node.guards}
        if (camera := getattr(node, "camera", None)) and camera.subscription:
            own[camera.subscription] = camera.serve
        waited = {  # in the order of a wait set's sizes
            "subscription": [each for each in node.subscriptions if each in own or self.can_execute(each)],
            "guard_condition": list(node.guards),
            "timer": list(node.timers),
            "client": list(node.clients),
            "service": list(node.services),
        }
        wait_set = rclpy_implementation.WaitSet(*map(len, waited.values()), 0, node.context.handle)
        for kind, entities in waited.items():
            for entity in entities:
                getattr(wait_set, f"add_{kind}")(entity.handle)
        wait_set.wait(LONGEST_WAIT_NS)
        ready = {pointer for kind in waited for pointer in wait_set.get_ready_entities(kind)}
        callbacks = [callback for entity, callback in own.items() if entity.handle.pointer in ready]
        for callback in callbacks:
            callback()
        if len(ready) > len(callbacks):
            self.spin_once(0)
