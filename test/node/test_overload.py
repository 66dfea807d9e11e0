"""Frames that come faster than they are tracked."""

import pytest

pytest.importorskip("rclpy")

import signal

from rclpy.subscription import Subscription

from pw_siamfc_ros.node.matched_subscription import DEPTH
from pw_siamfc_ros.node.player_node import to_image


def counts(station):
    return {name: int(value) for name, value in station.next_report().items() if name.endswith("_frames")}


def test_the_newest_frame_wins_and_skips_are_counted(tracking, node, easy_scene):
    before = counts(tracking)
    # Stopping the process makes it too slow on any machine.
    node.process.send_signal(signal.SIGSTOP)
    for index in range(20):
        newest = to_image(easy_scene.frame(1 + index % 2), tracking.next_header())
        tracking.camera.publish(newest)
    node.process.send_signal(signal.SIGCONT)
    tracking.wait_for(lambda: tracking.boxes and tracking.boxes[-1].header == newest.header, "the newest frame's box")
    new = {name: count - before[name] for name, count in counts(tracking).items()}
    assert new["processed_frames"] == len(tracking.boxes) < 20
    countable = 20 if hasattr(Subscription, "CallbackType") else new["received_frames"]
    assert new["skipped_frames"] + new["processed_frames"] == countable >= DEPTH


def test_services_answer_under_a_flood(tracking, easy_scene):
    image = to_image(easy_scene.frame(0), tracking.next_header())

    def flood():
        for _ in range(5):
            image.header = tracking.next_header()
            image.data[0] = tracking.stamp_ns % 251  # or the camera would seem frozen
            tracking.camera.publish(image)

    tracking.create_timer(0.001, flood)
    tracking.wait_for(lambda: len(tracking.boxes) > 10)
    assert tracking.init_target(easy_scene.box(0)).track_id == tracking.track_id + 1
    assert tracking.stop_tracking().success
