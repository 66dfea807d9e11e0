"""The example in closed loop: a simulated pan-tilt camera, the real node, and the real example."""

import pytest

pytest.importorskip("rclpy")

import cv2
import numpy as np
from geometry_msgs.msg import TwistStamped
from pw_siamfc_ros.msg import TrackerStatus
from sensor_msgs.msg import CameraInfo

from pw_siamfc_ros.media.scene import Scene
from pw_siamfc_ros.tracking import Box
from rig.programs import Program, command
from ros_images import pinhole

CALIBRATION = pinhole(400)
MATRIX = np.reshape(CALIBRATION.k, (3, 3))
WORLD_MATRIX = np.reshape(pinhole(400, 640, 480).k, (3, 3))


class PanTiltCamera:
    """Turns about the point from which the scene is seen."""

    def __init__(self, scene, pan, tilt):
        self.scene, self.pan, self.tilt = scene, pan, tilt

    def look(self, index):
        """The picture, and the car's true box in it."""
        left, down = cv2.Rodrigues(np.array([0, -self.pan, 0.0]))[0], cv2.Rodrigues(np.array([-self.tilt, 0, 0.0]))[0]
        to_camera = MATRIX @ (left @ down).T @ np.linalg.inv(WORLD_MATRIX)
        box = self.scene.box(index)
        centre = cv2.perspectiveTransform(np.array([[box.centre]]), to_camera).ravel()
        picture = cv2.warpPerspective(self.scene.frame(index), to_camera, (320, 240), borderMode=cv2.BORDER_REFLECT)
        return picture, Box.around(*centre, box.width, box.height)


def test_the_gimbal_centres_a_moving_target_and_holds_when_it_is_gone(station, node):
    camera = PanTiltCamera(Scene(640, 480, 70, seed=2), pan=-0.12, tilt=-0.08)
    commands = station.record(TwistStamped, "gimbal/rates")
    calibration = station.create_publisher(CameraInfo, "camera/camera_info", 1)
    station.create_timer(0.1, lambda: calibration.publish(CALIBRATION))

    def moving():
        return [rates.twist.angular for rates in commands if rates.twist.angular.z]

    picture, box = camera.look(0)
    station.show(picture)
    station.init_target(box)
    assert np.hypot(*np.subtract(box.centre, (160, 120))) > 100
    with Program(command("gimbal_follower.py", node.namespace)):
        station.repeat_until(picture, moving, "the first command")
        for index in range(1, 70):
            commands.clear()
            picture, box = camera.look(index)
            assert station.show(picture).state == TrackerStatus.TRACKING
            rates = station.wait_for(moving, "a command")[-1]
            camera.pan, camera.tilt = camera.pan + rates.z / 30, camera.tilt + rates.y / 30
        assert np.hypot(*np.subtract(box.centre, (160, 120))) < 25

        commands.clear()
        station.repeat_until(np.zeros_like(picture), lambda: len(commands) > len(moving()) + 1, "the hold")
        assert (commands[-1].twist.angular.y, commands[-1].twist.angular.z) == (0, 0)
