"""Real messages for the node, and the verdict on its answer."""

from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from pw_siamfc_ros.node.target_topics import read_status
from pw_siamfc_ros.tracking import State


def as_ros(fields, header):
    return (Image if hasattr(fields, "encoding") else CompressedImage)(header=header, **vars(fields))


def pinhole(focal_px, width=320, height=240):
    k = [focal_px, 0, (width - 1) / 2, 0, focal_px, (height - 1) / 2, 0, 0, 1]
    return CameraInfo(width=width, height=height, k=list(map(float, k)), d=[0.0] * 5, distortion_model="plumb_bob")


def follows(station, scene, index, message=None):
    """Shows the scene's frame, or `message` in its place: is the car seen where it is?"""
    result = read_status(station.show(message or scene.frame(index)))
    return result.state is State.TRACKING and result.box.overlap(scene.box(index)) > 0.5
