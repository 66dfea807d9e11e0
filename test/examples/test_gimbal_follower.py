"""The example in closed loop: a simulated pan-tilt camera, the real node, and the real example."""

import pytest

pytest.importorskip("rclpy")

import signal
import sys

import cv2
import numpy as np
from geometry_msgs.msg import TwistStamped, Vector3, Vector3Stamped
from pw_siamfc_ros.msg import TrackerStatus
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from pw_siamfc_ros.simulation.scene import Scene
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


# The example as it is, but for a fault once it has been sent SIGUSR1.
FAILING = """
import math, runpy, signal, sys
signal.signal(signal.SIGUSR1, lambda *_: delattr(math, "atan2"))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize(
    ("signals", "status"),
    [
        ([signal.SIGINT], 0),
        ([signal.SIGTERM], 0),
        ([signal.SIGINT, signal.SIGINT, signal.SIGTERM], 0),
        ([signal.SIGHUP], 0),
        ([signal.SIGQUIT], 0),
        ([signal.SIGTSTP], 0),
        ([signal.SIGUSR1], 1),
    ],
)
def test_the_last_command_is_zero_however_the_example_ends(new_station, signals, status):
    station = new_station()
    reliable, best_effort = station.record(TwistStamped, "gimbal/rates"), []
    station.create_subscription(TwistStamped, "gimbal/rates", lambda m: best_effort.append(m), qos_profile_sensor_data)
    bearings = station.create_publisher(Vector3Stamped, "target/bearing", 1)
    station.create_timer(0.02, lambda: bearings.publish(Vector3Stamped(vector=Vector3(x=0.5, y=0.5, z=0.7))))

    def last_rates():
        return [(each[-1].twist.angular.y, each[-1].twist.angular.z) for each in (reliable, best_effort) if each]

    with Program(
        [sys.executable, "-c", FAILING, *command("gimbal_follower.py", station.get_namespace()[1:])]
    ) as example:
        station.wait_for(lambda: last_rates() == [(1, -1)] * 2, "full rates")
        for number in signals:
            example.process.send_signal(number)
            station.spin(0.05)
        station.wait_for(lambda: not example.is_running, "the example to end")
        station.spin(0.1)
        assert last_rates() == [(0, 0)] * 2
        assert (example.process.returncode, "Traceback" in example.log) == (status, bool(status))
