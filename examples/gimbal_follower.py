#!/usr/bin/env python3
"""Turns `target/bearing` into pan and tilt rates that centre the target, and holds still when sightings stop.

`gimbal/rates` is in rad/s, in the camera's body frame: +z pans left and +y tilts down. The last command before this
program ends is zero. Nothing can send one after SIGKILL or a cut link, so give the gimbal's driver a timeout too.
"""

import math
import signal
import time

from geometry_msgs.msg import TwistStamped, Vector3Stamped
from rclpy.duration import Duration
from rclpy.node import Node

from pw_siamfc_ros.node.process import run_node

GAIN_PER_S = 3.0
MAX_RATE = 1.0
HOLD_AFTER_S = 0.3
LAST_COMMANDS, LAST_COMMANDS_APART_S = 5, 0.05


class GimbalFollower(Node):
    def __init__(self) -> None:
        super().__init__("gimbal_follower")
        self._rates = self.create_publisher(TwistStamped, "gimbal/rates", 1)
        self._seen_s = -math.inf
        self.create_subscription(Vector3Stamped, "target/bearing", self._on_bearing, 1)
        self.create_timer(HOLD_AFTER_S / 3, self._hold_if_unseen)

    def destroy_node(self) -> None:
        # Repeated, because a best-effort reader may lose one, and any reader drops what a vanished writer left unread.
        for _ in range(LAST_COMMANDS):
            self._command(pan_error=0.0, tilt_error=0.0)
            time.sleep(LAST_COMMANDS_APART_S)
        self._rates.wait_for_all_acked(Duration(seconds=1))
        super().destroy_node()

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
    # Ctrl-Z would freeze the program with its last rate standing.
    signal.signal(signal.SIGTSTP, lambda *_: signal.raise_signal(signal.SIGINT))
    # Unlike rclpy.spin, this keeps ROS alive after a signal or an exception, until destroy_node has returned.
    run_node("__main__:GimbalFollower")
