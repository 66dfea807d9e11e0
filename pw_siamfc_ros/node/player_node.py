"""Publishes a video file or an image folder as a camera, at its frames' own times."""

from __future__ import annotations

from array import array
from dataclasses import fields
from pathlib import Path

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from pw_siamfc_ros.node.parameters import Parameters
from pw_siamfc_ros.node.settings import PlayerSettings
from pw_siamfc_ros.sources.clock import NS_PER_S
from pw_siamfc_ros.sources.video import open_video


class PlayerNode(Node):
    def __init__(self) -> None:
        super().__init__("player")
        read_only = [field.name for field in fields(PlayerSettings) if field.name not in ("paused", "loop")]
        self._settings = Parameters(self, [PlayerSettings], read_only)
        settings = self._settings[PlayerSettings]
        if not settings.video:
            raise ValueError("name a video or an image folder with --ros-args -p video:=PATH")
        self._video = open_video(Path(settings.video).expanduser(), settings.rate_hz or None)
        self._frames = self._video.numbered()
        self._next = next(self._frames, None)
        if self._next is None:
            raise ValueError(f"{settings.video} holds no frames that can be read")
        self._publisher = self.create_publisher(Image, "camera/image_raw", 5)
        self._timer = self.create_timer(1 / self._video.fps, self._on_timer)
        self._due_ns = 0
        self.get_logger().info(f"Playing {settings.video} at {self._video.fps:.4g} Hz on {self._publisher.topic_name}")

    def _on_timer(self) -> None:
        settings, shown, now = self._settings[PlayerSettings], self._next, self.get_clock().now()
        if shown is None:
            self.get_logger().info("The video has ended")
            raise SystemExit
        self._publisher.publish(to_image(shown.bgr, Header(stamp=now.to_msg(), frame_id=settings.frame_id)))
        if not settings.paused:
            self._advance(settings.loop)
        step_s = self._next.time_s - shown.time_s if self._next else 0.0
        self._wait(round(NS_PER_S * (step_s if step_s > 0 else 1 / self._video.fps)), now.nanoseconds)

    def _advance(self, loop: bool) -> None:
        try:
            self._next = next(self._frames, None)
            if self._next is None and loop:
                self._frames = self._video.numbered()
                self._next = next(self._frames, None)
        except (ValueError, OSError) as error:
            raise SystemExit(f"player_node cannot go on: {error}") from None

    def _wait(self, step_ns: int, shown_ns: int) -> None:
        """Counts from when the last frame was due, so that delays do not add up; but never hurries after a stall."""
        self._due_ns = (self._due_ns if abs(shown_ns - self._due_ns) < step_ns else shown_ns) + step_ns
        self._timer.timer_period_ns = max(self._due_ns - self.get_clock().now().nanoseconds, 1)
        self._timer.reset()


def to_image(bgr: np.ndarray, header: Header) -> Image:
    height, width = bgr.shape[:2]
    image = Image(header=header, width=width, height=height, encoding="bgr8", step=3 * width)
    image.data = array("B", bgr.tobytes())  # rclpy converts any other type byte by byte
    return image
