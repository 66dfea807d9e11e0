"""Publishes a video file or an image folder as a camera."""

from __future__ import annotations

from array import array
from dataclasses import fields
from pathlib import Path

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from pw_siamfc_ros.media.video import open_video
from pw_siamfc_ros.node.parameters import Parameters
from pw_siamfc_ros.node.settings import PlayerSettings


class PlayerNode(Node):
    def __init__(self) -> None:
        super().__init__("player")
        read_only = [field.name for field in fields(PlayerSettings) if field.name not in ("paused", "loop")]
        self._settings = Parameters(self, [PlayerSettings], read_only)
        settings = self._settings[PlayerSettings]
        if not settings.video:
            raise ValueError("name a video or an image folder with --ros-args -p video:=PATH")
        self._video = open_video(Path(settings.video).expanduser(), settings.rate_hz or None)
        self._frames = iter(self._video)
        self._picture = next(self._frames, None)
        if self._picture is None:
            raise ValueError(f"{settings.video} holds no frames")
        self._publisher = self.create_publisher(Image, "camera/image_raw", 5)
        self.create_timer(1 / self._video.fps, self._on_timer)
        self.get_logger().info(f"Playing {settings.video} at {self._video.fps:.4g} Hz on {self._publisher.topic_name}")

    def _on_timer(self) -> None:
        settings = self._settings[PlayerSettings]
        if self._picture is None:
            self.get_logger().info("The video has ended")
            raise SystemExit
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=settings.frame_id)
        self._publisher.publish(to_image(self._picture, header))
        if settings.paused:
            return
        try:
            self._picture = next(self._frames, None)
        except ValueError as error:
            raise SystemExit(f"player_node cannot go on: {error}") from None
        if self._picture is None and settings.loop:
            self._frames = iter(self._video)
            self._picture = next(self._frames, None)


def to_image(bgr: np.ndarray, header: Header) -> Image:
    height, width = bgr.shape[:2]
    image = Image(header=header, width=width, height=height, encoding="bgr8", step=3 * width)
    image.data = array("B", bgr.tobytes())  # rclpy converts any other type byte by byte
    return image
