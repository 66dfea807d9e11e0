"""`target/overlay/compressed`: a small picture of the camera and the tracks, for the link to the ground."""

from __future__ import annotations

import math
from array import array

import cv2
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage

from pw_siamfc_ros.imaging.drawing import annotate, fitted_size
from pw_siamfc_ros.node.buffered_frame import BufferedFrame
from pw_siamfc_ros.node.settings import NodeSettings
from pw_siamfc_ros.tracking import Result

OVERLAY_TOPIC = "target/overlay/compressed"


def overlay_size(frame_size: tuple[int, int], settings: NodeSettings) -> tuple[int, int]:
    return fitted_size(frame_size, _largest(frame_size, settings))


def _largest(frame_size: tuple[int, int], settings: NodeSettings) -> tuple[int, int]:
    return settings.overlay_width, frame_size[1]


class Overlay:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(CompressedImage, OVERLAY_TOPIC, 1)
        self._last_s = -math.inf

    def publish(
        self, frame: BufferedFrame, results: dict[int, Result], primary_id: int, settings: NodeSettings
    ) -> None:
        # The slack keeps a frame that is due, give or take jitter, from being passed over.
        if (
            frame.time_s - self._last_s < 0.95 / settings.overlay_rate_hz
            or not self._publisher.get_subscription_count()
        ):
            return
        picture = annotate(frame.read(), results, _largest(frame.size, settings), primary_id)
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, settings.overlay_quality])[1]
        data = array("B", jpeg.tobytes())
        self._publisher.publish(CompressedImage(header=frame.header, format="bgr8; jpeg compressed bgr8", data=data))
        self._last_s, frame.on_show = frame.time_s, True
