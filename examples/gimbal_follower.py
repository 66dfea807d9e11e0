#!/usr/bin/env python3
"""Turns `target/bearing` into pan and tilt rates that centre the target, and holds still when sightings stop.

`gimbal/rates` is in rad/s, in the camera's body frame: +z pans left and +y tilts down.
"""

import math
import time
from contextlib import suppress

import rclpy
from geometry_msgs.msg import TwistStamped, Vector3Stamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

GAIN_PER_S = 3.0
MAX_RATE = 1.0
HOLD_AFTER_S = 0.3


class GimbalFollower(Node):
    def __init__(self) -> None:
        super().__init__("gimbal_follower")
        self._rates = self.create_publisher(TwistStamped, "gimbal/rates", 1)
        self._seen_s = -math.inf
        self.create_subscription(Vector3Stamped, "target/bearing", self._on_bearing, 1)
        self.create_timer(HOLD_AFTER_S / 3, self._hold_if_unseen)

    def _on_bearing(self, bearing: Vector3Stamped) -> None:
        right, down, ahead = bearing.vector.x, bearing.vector.y, bearing.vector.z
        self._seen_s = time.monotonic()
        self._command(pan_error=-math.atan2(right, ahead), tilt_error=math.atan2(down, math.hypot(right, ahead)))

    def _hold_if_unseen(self) -> None:
        if time.monotonic() - self._seen_s > HOLD_AFTER_S:
            self._command(pan_error=0.0, tilt_error=0.0)

    def _command(self, pan_error: float, tilt_error: float) -> None:
        rates = TwistStamped()
        rates.header.stamp = self.get_clock().now().to_msg()
        rates.twist.angular.z = min(max(GAIN_PER_S * pan_error, -MAX_RATE), MAX_RATE)
        rates.twist.angular.y = min(max(GAIN_PER_S * tilt_error, -MAX_RATE), MAX_RATE)
        self._rates.publish(rates)


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(GimbalFollower())
