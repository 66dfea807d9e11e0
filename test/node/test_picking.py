"""Taps, clicks and several targets, through the installed node and real DDS."""

import pytest

pytest.importorskip("rclpy")

import math

import cv2
import numpy as np
from geometry_msgs.msg import Point, PointStamped
from pw_siamfc_ros.msg import TargetArray, TrackerStatus
from pw_siamfc_ros.srv import ChooseTarget

from pw_siamfc_ros.node.target_topics import read_box
from pw_siamfc_ros.tracking import Box
from rig.station import FRAME_NS, header_at
from ros_images import follows
from tabletop import badge, land, picture, stripes


def pair(step):
    placed = (badge(), 40 + 2 * step, 40), (stripes(), 240 - 2 * step, 170)
    return picture(*placed, ground=land()), [Box(x, y, 32, 32) for _, x, y in placed]


def targets_in(station, arrays, image):
    header = station.repeat_until(image, lambda: arrays and station.statuses[-1]).header
    return station.wait_for(lambda: next((each for each in arrays if each.header == header), None))


def choose(station, service, track_id):
    return station.call(ChooseTarget, service, ChooseTarget.Request(track_id=track_id))


@pytest.mark.parametrize("normalized", [False, True])
def test_a_tap_answers_with_the_box_that_was_adopted(station, easy_scene, normalized):
    tap = Box(*easy_scene.box(0).centre, 0, 0)
    assert "is empty" in station.init_target(tap).message
    answer = station.init_target(tap.scaled(1 / 320, 1 / 240) if normalized else tap, snap=True, normalized=normalized)
    assert read_box(answer).overlap(easy_scene.box(0)) > 0.6
    assert follows(station, easy_scene, 1)


def test_a_tap_on_nothing_is_refused_and_the_track_goes_on(tracking, easy_scene):
    tracking.show(np.full((240, 320, 3), (230, 190, 150), np.uint8))
    answer = tracking.init_target((160, 120, 0, 0), snap=True)
    assert (answer.success, "only background" in answer.message) == (False, True)
    assert tracking.show(easy_scene.frame(1)).track_id == tracking.track_id


def test_targets_are_added_selected_and_dropped(station):
    arrays, (image, boxes) = station.record(TargetArray, "targets"), pair(0)
    station.show(image)
    seen_ns, first = station.stamp_ns, station.init_target(boxes[0]).track_id
    for step in range(1, 21):
        station.show(pair(step)[0])
    assert f"track {first} already" in station.init_target(boxes[0], seen_ns, add=True).message
    second = station.init_target(boxes[1], seen_ns + FRAME_NS // 3, add=True).track_id
    image, boxes = pair(21)
    array = targets_in(station, arrays, image)
    assert (array.primary_id, [each.track_id for each in array.targets]) == (first, [first, second])
    assert all(read_box(each).overlap(box) > 0.6 for each, box in zip(array.targets, boxes, strict=True))
    assert {box.track_id for box in station.boxes} == {first}

    assert choose(station, "select_target", second).success
    assert read_box(station.show(pair(22)[0])).overlap(boxes[1]) > 0.6
    assert "there is no track 0" in choose(station, "drop_target", 0).message
    assert choose(station, "drop_target", second).success
    array = targets_in(station, arrays, image)
    assert (array.primary_id, [each.track_id for each in array.targets]) == (0, [first])
    assert station.statuses[-1].state == TrackerStatus.IDLE
    assert station.stop_tracking().success
    assert not targets_in(station, arrays, image).targets


def click(station, topic, message):
    publisher = station.create_publisher(type(message), topic, 1)
    station.wait_for(publisher.get_subscription_count)
    return lambda: publisher.publish(message)


@pytest.mark.parametrize(
    ("topic", "zoom", "stamp"),
    [
        ("pick_point", 4, "the frame's"),
        ("pick_point", 4, "another clock's"),
        ("target/overlay/pick_point", 2, "the frame's"),
        ("camera/image_raw_mouse_left", 4, None),
        ("camera/image_raw/compressed_mouse_left", 4, None),
        ("target/overlay/compressed_mouse_left", 2, None),
    ],
)
def test_a_click_in_a_viewer_starts_a_track(station, topic, zoom, stamp):
    def large(step):
        return cv2.resize(pair(step)[0], None, fx=4, fy=4)

    x, y = pair(0)[1][1].scaled(zoom, zoom).centre
    message, last = Point(x=x, y=y), 20 if stamp == "the frame's" else 0
    message = PointStamped(point=message) if stamp else message
    send = click(station, topic, message)
    station.show(large(0))
    if stamp:
        message.header = header_at(station.stamp_ns if last else 1_800_000_000 * 10**9)
    for step in range(2, last + 1, 2):
        station.show(large(step))
    send()
    status = station.repeat_until(large(last), lambda: station.statuses[-1].track_id and station.statuses[-1])
    assert read_box(status).overlap(pair(last)[1][1].scaled(4, 4)) > 0.6


def test_a_bad_click_is_logged_and_the_track_goes_on(tracking, node, easy_scene):
    click(tracking, "pick_point", PointStamped(point=Point(x=math.nan)))()
    tracking.repeat_until(easy_scene.frame(0), lambda: "Refused a click" in node.log)
    assert tracking.statuses[-1].track_id == tracking.track_id


def test_a_tap_adopts_the_smallest_detection_under_it(station):
    messages = pytest.importorskip("vision_msgs.msg", reason="vision_msgs is not installed")
    (image, boxes), detected = pair(0), [Box(0, 0, 200, 200), Box(35, 30, 50, 44), Box(150, 150, 20, 20)]
    publisher = station.create_publisher(messages.Detection2DArray, "detections", 10)
    station.repeat_until(image, publisher.get_subscription_count)
    array = messages.Detection2DArray(header=station.show(image).header)
    for box in detected:
        array.detections.append(detection := messages.Detection2D())
        detection.bbox.center.position.x, detection.bbox.center.position.y = box.centre
        detection.bbox.size_x, detection.bbox.size_y = map(float, box[2:])
    publisher.publish(array)
    assert publisher.wait_for_all_acked()
    station.show(pair(1)[0])
    assert read_box(station.init_target((*boxes[0].centre, 0, 0), snap=True)) == detected[1]
    assert read_box(station.init_target((*boxes[1].centre, 0, 0), snap=True)).overlap(boxes[1]) > 0.6
    for _ in range(20):  # the detector has fallen silent
        station.show(image)
    assert read_box(station.init_target((*boxes[0].centre, 0, 0), snap=True)) != detected[1]
