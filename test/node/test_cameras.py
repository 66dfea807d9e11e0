"""Whatever a camera sends, through real DDS."""

import pytest

pytest.importorskip("rclpy")

import re
from array import array
from functools import partial

import cv2
from pw_siamfc_ros.msg import TrackerStatus
from rclpy.qos import qos_profile_sensor_data

from image_messages import compressed_image, raw_image
from pw_siamfc_ros.imaging.encodings import ENCODINGS
from pw_siamfc_ros.node.target_topics import read_status
from pw_siamfc_ros.simulation.scene import Scene
from rig.station import header_at
from ros_images import as_ros, follows

ENCODERS = {name: partial(raw_image, encoding=name, padding=4) for name in ENCODINGS} | {
    codec: partial(compressed_image, codec=codec) for codec in ("jpeg", "png")
}


def test_every_encoding_is_tracked(station, easy_scene):
    for name, encode in ENCODERS.items():
        first = as_ros(encode(easy_scene.frame(0)), station.next_header())
        if station.camera.msg_type is not type(first):
            station.open_camera(type(first))
            station.connect(first)
        else:
            station.show(first)
        assert station.init_target(easy_scene.box(0)).success, name
        for index in range(1, 5):
            message = as_ros(encode(easy_scene.frame(index)), station.next_header())
            assert follows(station, easy_scene, index, message), name


def test_a_camera_may_restart_with_another_qos(tracking, node, easy_scene):
    for index, qos in enumerate([qos_profile_sensor_data, 10, qos_profile_sensor_data], start=1):
        log_length = len(node.log)
        tracking.open_camera(qos=qos)
        matched = "reliable" if qos == 10 else "best_effort"
        tracking.wait_for(lambda: f"image_raw, {matched}" in node.log[log_length:], matched)  # noqa: B023
        assert tracking.connect(easy_scene.frame(2 * index - 1)).track_id == tracking.track_id
        assert follows(tracking, easy_scene, 2 * index)


def test_the_watchdog_reports_a_silent_camera_and_the_track_resumes(tracking, node, easy_scene):
    tracking.statuses.clear()
    silent = tracking.wait_for(lambda: tracking.statuses[1:])[-1]
    assert (silent.state, silent.track_id, silent.score) == (TrackerStatus.NO_IMAGE, tracking.track_id, 0)
    assert silent.unseen_s > 1
    assert tracking.next_report()["level"] == b"\2"
    assert f"No usable image on /{node.namespace}/camera/image_raw" in node.log
    assert follows(tracking, easy_scene, 1)


def test_bad_frames_are_dropped_with_the_cause(tracking, node, easy_scene):
    faults = [
        ({"step": 0}, "needs a step of 960 bytes or more, but its step is 0"),
        ({"data": array("B")}, "needs 230400 bytes, but it has"),
        ({"data": array("B", bytes(1000))}, "needs 230400 bytes, but it has"),
        ({"encoding": "foo"}, "'foo' is not one of mono8"),
        ({"width": 9000}, "9000x240; each side must be from 1 to 8192"),
    ]
    before = int(tracking.next_report()["bad_frames"])
    for index, (fault, cause) in enumerate(faults, start=1):
        message = as_ros(raw_image(easy_scene.frame(index)), tracking.next_header())
        for name, value in fault.items():
            setattr(message, name, value)
        tracking.camera.publish(message)
        assert follows(tracking, easy_scene, index)
        assert cause in node.log
    assert tracking.next_report()["bad_frames"] == str(before + len(faults))


def test_zero_stamps_track_under_the_images_own_header(tracking, easy_scene):
    for index in range(1, 4):
        assert follows(tracking, easy_scene, index, as_ros(raw_image(easy_scene.frame(index)), header_at(0)))
    assert tracking.wait_for(lambda: tracking.boxes)[-1].header == header_at(0)


def test_a_frozen_camera_gives_no_boxes_and_the_track_resumes(tracking, easy_scene):
    statuses = [tracking.show(easy_scene.frame(0)) for _ in range(40)]
    assert [status.state for status in statuses] == [TrackerStatus.TRACKING] * 15 + [TrackerStatus.NO_IMAGE] * 25
    assert len(tracking.boxes) == 15

    def is_reported():
        return tracking.show(easy_scene.frame(0)) and any("is frozen" in each["message"] for each in tracking.reports)

    tracking.wait_for(is_reported)
    assert follows(tracking, easy_scene, 1)
    assert tracking.statuses[-1].track_id == tracking.track_id


def test_no_target_is_taken_while_the_camera_is_silent(tracking, easy_scene):
    tracking.statuses.clear()
    tracking.wait_for(lambda: any(status.state == TrackerStatus.NO_IMAGE for status in tracking.statuses))
    for stamp_ns in (0, tracking.stamp_ns):
        answer = tracking.init_target(easy_scene.box(0), stamp_ns)
        assert not answer.success
        assert re.match(r"the newest frame is \d+\.\d s old", answer.message)
    assert tracking.show(easy_scene.frame(1)).track_id == tracking.track_id


def test_a_stray_stamp_costs_only_its_frame(tracking, easy_scene):
    for index, offset_ns in enumerate([-1, -(10**8), 86400 * 10**9], start=1):
        stray = header_at(tracking.stamp_ns + offset_ns)
        tracking.camera.publish(as_ros(raw_image(easy_scene.frame(index)), stray))
        assert follows(tracking, easy_scene, index)
        assert stray not in [message.header for message in (*tracking.boxes, *tracking.statuses)]
    assert tracking.statuses[-1].track_id == tracking.track_id


def test_a_looping_bag_ends_each_track_with_the_reason_and_a_new_init_works_at_once(tracking, node, easy_scene):
    for _ in range(2):  # within the throttle's period
        track_id, tracking.stamp_ns = tracking.init_target(easy_scene.box(0)).track_id, tracking.stamp_ns - 30 * 10**9
        status = tracking.connect(easy_scene.frame(0))
        assert (status.state, status.track_id) == (TrackerStatus.IDLE, 0)
        assert re.search(rf"stamps jumped back .*; track {track_id} ends", node.log)
    assert tracking.init_target(easy_scene.box(0), tracking.stamp_ns).success
    assert follows(tracking, easy_scene, 1)
    assert f"track {track_id} ends" in tracking.next_report()["last_ending"]


def test_a_new_resolution_of_the_same_shape_carries_the_track_on(tracking, easy_scene):
    for index, scale in enumerate([0.75, 2, 1], start=1):
        status = tracking.show(cv2.resize(easy_scene.frame(index), None, fx=scale, fy=scale))
        assert (status.state, status.track_id) == (TrackerStatus.TRACKING, tracking.track_id)
        assert read_status(status).box.overlap(easy_scene.box(index).scaled(scale, scale)) > 0.7


def test_another_shape_ends_the_track_and_a_new_init_works_at_once(tracking, node):
    wider = Scene(640, 360, 2, vehicle_px=72)
    assert tracking.show(wider.frame(0)).state == TrackerStatus.IDLE
    assert f"from 320x240 to 640x360; track {tracking.track_id} ends" in node.log
    assert tracking.init_target(wider.box(0)).success
    assert follows(tracking, wider, 1)
