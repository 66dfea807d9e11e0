"""Bearing, overlay, detections and diagnostics."""

import pytest

pytest.importorskip("rclpy")

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Vector3Stamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, CompressedImage

from pw_siamfc_ros.imaging.drawing import annotate
from pw_siamfc_ros.imaging.frame import ArrayFrame
from pw_siamfc_ros.node.player_node import to_image
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.sources.clock import to_ns
from pw_siamfc_ros.tracking import Box, Result, Tracker
from rig.programs import start_tracker
from rig.station import FRAME_NS, header_at
from ros_images import follows, pinhole

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def box_with_header(station, header):
    seen = station.wait_for(lambda: next((box for box in station.boxes if box.header == header), None))
    return Box(seen.x, seen.y, seen.width, seen.height)


def test_the_bearing_points_at_the_box_once_there_is_a_calibration(tracking, node, easy_scene):
    picture, bearings = easy_scene.frame(0), tracking.record(Vector3Stamped, "target/bearing")
    calibration = tracking.create_publisher(CameraInfo, "camera/camera_info", LATCHED)
    calibration.publish(CameraInfo())
    tracking.repeat_until(picture, lambda: "No bearing: the camera is not calibrated" in node.log)
    assert not bearings
    calibration.publish(pinhole(200))
    bearing = tracking.repeat_until(picture, lambda: bearings)[0]
    ray = np.append(np.subtract(box_with_header(tracking, bearing.header).centre, (160, 120)), 200)
    assert (bearing.vector.x, bearing.vector.y, bearing.vector.z) == pytest.approx(ray / np.linalg.norm(ray))


def bearing_of(station, bearings, picture):
    """With the offset of its box's centre from the picture's."""
    header = station.show(picture).header
    vector = station.wait_for(lambda: next((each.vector for each in bearings if each.header == header), None))
    return np.array([vector.x, vector.y]) / vector.z, np.subtract(box_with_header(station, header).centre, (160, 120))


def test_while_zooming_the_bearing_follows_the_frames_own_calibration(tracking, easy_scene):
    bearings = tracking.record(Vector3Stamped, "target/bearing")
    calibration = tracking.create_publisher(
        CameraInfo, "camera/camera_info", QoSProfile(depth=20, durability=LATCHED.durability)
    )
    calibration.publish(pinhole(123))
    tracking.repeat_until(easy_scene.frame(0), lambda: bearings)
    tracking.wait_for(calibration.get_subscription_count)
    for ahead in range(1, 9):
        info = pinhole(200 + 50 * ahead)
        info.header = header_at(tracking.stamp_ns + ahead * FRAME_NS)
        calibration.publish(info)
    assert calibration.wait_for_all_acked()
    for index in range(1, 6):
        slope, offset = bearing_of(tracking, bearings, easy_scene.frame(index))
        assert slope == pytest.approx(offset / (200 + 50 * index))


def test_on_a_rectified_topic_the_bearing_follows_p_and_a_missing_one_is_reported(new_station, easy_scene):
    station, picture = new_station("rectified"), easy_scene.frame(0)
    bearings = station.record(Vector3Stamped, "target/bearing")
    with start_tracker("rectified", "-r", "camera/image_raw:=camera/image_rect"):
        station.open_camera(topic="camera/image_rect")
        station.connect(picture)
        lacking = "No bearing: no CameraInfo has come on /rectified/camera/camera_info"
        report = station.repeat_until(
            picture, lambda: next((r for r in station.reports if lacking == r["message"]), None)
        )
        assert (report["level"], report["state"]) == (b"\1", "IDLE")

        info = pinhole(300)
        info.d[0], info.p = -0.3, [200.0, 0.0, 159.5, 0.0, 0.0, 200.0, 119.5, 0.0, 0.0, 0.0, 1.0, 0.0]
        station.create_publisher(CameraInfo, "camera/camera_info", LATCHED).publish(info)
        station.init_target(easy_scene.box(0))
        station.repeat_until(picture, lambda: bearings)
        slope, offset = bearing_of(station, bearings, easy_scene.frame(1))
        assert slope == pytest.approx(offset / 200)
        station.repeat_until(picture, lambda: station.reports[-1]["level"] == b"\0", "diagnostics to recover")


def test_diagnostics_warn_of_old_frames(new_station, easy_scene):
    station = new_station("delayed")
    with start_tracker("delayed"):
        station.open_camera()

        def report():
            station.stamp_ns = station.get_clock().now().nanoseconds - 30 * 10**9
            station.camera.publish(to_image(easy_scene.frame(0), header_at(station.stamp_ns)))
            return next((each for each in station.reports if "frame_age_ms" in each), None)

        found = station.wait_for(report)
    assert found["level"] == b"\1"
    assert float(found["frame_age_ms"]) > 30_000
    assert "s old" in found["message"]


def test_the_overlay_is_a_small_picture_with_the_box_on_it(station):
    scene, overlays = Scene(frame_count=1), station.record(CompressedImage, "target/overlay/compressed")
    station.show(scene.frame(0))
    station.init_target(scene.box(0))
    station.spin(0.05)
    overlays.clear()
    overlay = station.repeat_until(scene.frame(0), lambda: overlays[1:])[0]
    picture = cv2.imdecode(np.frombuffer(overlay.data, np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape == (360, 640, 3)
    result = Result.given(box_with_header(station, overlay.header))
    plain, drawn = (annotate(ArrayFrame(scene.frame(0)), each, (640, 360)) for each in ({}, {1: result}))
    ink = (plain != drawn).any(axis=2)
    assert cv2.absdiff(picture, drawn)[ink].mean() < cv2.absdiff(picture, plain)[ink].mean() / 2
    assert cv2.absdiff(picture, plain)[~ink].mean() < 5


@pytest.mark.parametrize("shown_by", ["overlay", "keep_frame"])
def test_a_frame_on_show_can_be_picked_after_its_neighbours_have_gone(station, easy_scene, shown_by):
    assert station.set_parameter("tracker", "buffer_mb", 8).successful  # 34 frames
    if shown_by == "overlay":
        overlays = station.record(CompressedImage, "target/overlay/compressed")
        stamp = station.repeat_until(easy_scene.frame(0), lambda: overlays)[0].header.stamp
    else:
        keep, stamp = station.create_publisher(Time, "keep_frame", 1), station.statuses[-1].header.stamp
        station.wait_for(keep.get_subscription_count)
        keep.publish(stamp)
        assert keep.wait_for_all_acked()
    for _ in range(90):
        station.show(easy_scene.frame(0))
    assert not station.init_target(easy_scene.box(0), to_ns(stamp) - 4 * FRAME_NS).success
    assert station.init_target(easy_scene.box(0), to_ns(stamp)).success
    assert follows(station, easy_scene, 1)


def test_detections_hold_the_sighting_and_are_empty_without_one(tracking, easy_scene):
    messages = pytest.importorskip("vision_msgs.msg", reason="vision_msgs is not installed")
    arrays = tracking.record(messages.Detection2DArray, "target/detections")
    (detection,) = tracking.repeat_until(easy_scene.frame(0), lambda: arrays)[0].detections
    centre, bbox = detection.bbox.center.position, detection.bbox
    assert Box.around(centre.x, centre.y, bbox.size_x, bbox.size_y) == pytest.approx(
        box_with_header(tracking, detection.header)
    )
    assert detection.id == str(tracking.track_id)
    assert detection.results[0].hypothesis.score > 0.5
    assert tracking.repeat_until(np.zeros((240, 320, 3), np.uint8), lambda: not arrays[-1].detections)


def test_diagnostics_give_rates_and_times(tracking, easy_scene):
    def report_while_tracking():
        return next((r for r in tracking.reports if r["state"] == "TRACKING" and "latency_ms" in r), None)

    tracking.reports.clear()
    report = tracking.repeat_until(easy_scene.frame(0), report_while_tracking)
    assert float(report["input_rate_hz"]) >= float(report["output_rate_hz"]) > 0
    assert float(report["latency_ms"]) > float(report["update_ms"]) > 0
    assert report["engine"] == Tracker().engine
