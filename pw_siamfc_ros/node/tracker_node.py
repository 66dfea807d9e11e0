"""The tracker node. One thread serves it, so a service call is handled between two frames."""

from __future__ import annotations

import time
from dataclasses import asdict
from importlib.util import find_spec
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from pw_siamfc_ros.node.bearing import Bearing
from pw_siamfc_ros.node.buffered_frame import BufferedFrame
from pw_siamfc_ros.node.diagnostics import Diagnostics
from pw_siamfc_ros.node.live_tracks import LiveTracks
from pw_siamfc_ros.node.matched_subscription import MatchedSubscription
from pw_siamfc_ros.node.overlay import Overlay
from pw_siamfc_ros.node.pace import Pace
from pw_siamfc_ros.node.parameters import Parameters
from pw_siamfc_ros.node.picking import Picking
from pw_siamfc_ros.node.settings import START_UP_ONLY, NodeSettings
from pw_siamfc_ros.node.target_topics import TargetTopics
from pw_siamfc_ros.node.throttle import Throttle
from pw_siamfc_ros.sources.clock import NS_PER_S
from pw_siamfc_ros.tracking import MultiTracker, Settings, State

TICK_S = 0.2


class TrackerNode(Node):
    def __init__(self) -> None:
        super().__init__("tracker")
        self._settings = Parameters(self, (Settings, NodeSettings), START_UP_ONLY, self._on_settings)
        self._warn = Throttle(self.get_logger().warning)
        tracker = MultiTracker(**asdict(self._settings[Settings]))
        _ = tracker.snapper  # a bad one stops start-up, and the first tap does not wait for it
        self._live, self._pace = LiveTracks(tracker, self._settings[NodeSettings], self._on_break), Pace()

        self.camera = MatchedSubscription(self, "camera/image_raw", [Image, CompressedImage], self._on_images)
        self._topics, self._overlay = TargetTopics(self), Overlay(self)
        self._diagnostics = Diagnostics(self, self.camera.topic_name)
        self._bearing = Bearing(self, self.camera.topic_name, self._live.settings.image_geometry, self._complain)
        self._detections = None
        if find_spec("vision_msgs"):
            from pw_siamfc_ros.node.detections import Detections

            self._detections = Detections(self)

        self._picking = Picking(self, self._live, self.camera.topic_name, self._check_camera, self._on_end, self._warn)
        # The steady clock, so that the watchdog barks when a simulation's clock stops too.
        self.create_timer(TICK_S, self._on_tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._last_image_s, self._last_ending = time.monotonic(), ""
        self.get_logger().info(f"Ready: model {tracker.settings.model} on {tracker.engine}")

    def _on_images(self, messages: list[Any], lost: int) -> None:
        received_s, counts = time.monotonic(), self._diagnostics.counts
        counts["received_frames"] += len(messages)
        frames = [frame for message in messages if (frame := self._receive(message))]
        counts["skipped_frames"] += lost + len(frames[:-1])
        if not frames:
            return
        try:
            self._process(frames[-1], received_s)
        except ValueError as error:
            self._drop(error)
        else:
            counts["processed_frames"] += 1
            self._last_image_s = received_s
        self._live.buffer.trim(self._live.settings.buffer_mb * 10**6, self._live.settings.buffer_s)

    def _receive(self, message: Any) -> BufferedFrame | None:
        clock = self.get_clock()
        simulated_ns = clock.now().nanoseconds if clock.ros_time_is_active else 0
        try:
            frame = self._live.receive(message, arrival_ns=simulated_ns or time.monotonic_ns())
        except ValueError as error:
            self._drop(error)
            return None
        self._pace.note_frame(frame.time_s)
        return frame

    def _process(self, frame: BufferedFrame, received_s: float) -> None:
        live, began_s, sighting = self._live, time.monotonic(), None
        for track_id, result in live.follow(frame):
            # What a controller waits for goes first.
            if track_id == live.tracker.primary_id:
                updated_s = time.monotonic()
                if result.state is State.TRACKING:
                    sighting = result
                    self._topics.publish_sighting(track_id, live.tracks[track_id])
                    self._diagnostics.record_time("latency", time.monotonic() - received_s)
                    self._bearing.publish(frame, result.box)
                self._diagnostics.record_time("update", updated_s - began_s)
            if len(live.tracks) > 1 and not self._pace.allows_a_turn(received_s, time.monotonic()):
                break
        live.end_hopeless()
        if frame.stamp_ns:
            self._diagnostics.record_time("frame_age", (self.get_clock().now().nanoseconds - frame.stamp_ns) / NS_PER_S)
        primary_id, is_frozen = live.tracker.primary_id, live.is_frozen
        if self._detections:
            self._detections.publish(frame.header, primary_id, sighting)
        tracks = live.unseen() if is_frozen else live.tracks
        self._topics.publish_status(frame.header, frame.size, tracks, primary_id, no_image=is_frozen)
        self._overlay.publish(frame, {} if is_frozen else live.tracker.results, primary_id, live.settings)

    def _drop(self, error: ValueError) -> None:
        self._diagnostics.counts["bad_frames"] += 1
        self._complain(f"Dropped a frame: {error}")

    def _complain(self, text: str) -> None:
        self._diagnostics.complain(text)
        self._warn(text)

    def _on_break(self, reason: str, ids: list[int]) -> None:
        if ids:  # never throttled: it happens once for a track
            self.get_logger().warning(self._note_ending(reason, ids))
        else:
            self._warn(reason)

    def _on_end(self, reason: str, ids: list[int]) -> None:
        self.get_logger().info(self._note_ending(reason, ids))

    def _note_ending(self, reason: str, ids: list[int]) -> str:
        self._last_ending = "; ".join([reason, *(f"track {track_id} ends" for track_id in ids)])
        return self._last_ending

    def _check_camera(self) -> None:
        silence_s = time.monotonic() - self._last_image_s
        if self._live.buffer.newest and silence_s > self._live.settings.image_timeout_s:
            raise ValueError(f"the newest frame is {silence_s:.1f} s old: {self.camera.explain_silence()}")

    def _on_settings(self) -> None:
        self._live.tracker.settings, self._live.settings = self._settings[Settings], self._settings[NodeSettings]

    def _on_tick(self) -> None:
        self.camera.match()
        self._picking.match()
        self.camera.serve()  # after a long callback, frames that are waiting are no silence
        live, topic, error = self._live, self.camera.topic_name, None
        self._bearing.check(live.buffer.newest)
        silence_s = time.monotonic() - self._last_image_s
        is_silent = silence_s > live.settings.image_timeout_s
        if is_silent:
            error = f"No usable image on {topic} for {silence_s:.0f} s: {self.camera.explain_silence()}"
        elif live.is_frozen:
            error = f"The picture on {topic} is frozen: its pixels do not change (see frozen_timeout_s)"
        if error:
            self._warn(error)
        if is_silent or not live.buffer.newest:
            header = Header(stamp=self.get_clock().now().to_msg())
            size = live.buffer.newest.size if live.buffer.newest else (0, 0)
            self._topics.publish_status(header, size, live.unseen(silence_s), live.tracker.primary_id, no_image=True)
        if self._diagnostics.is_due():
            primary = live.tracks.get(live.tracker.primary_id)
            state = primary.result.state.name if primary else "IDLE"
            facts = {
                "state": state if live.buffer.newest and not error else "NO_IMAGE",
                "targets": len(live.tracks),
                "engine": live.tracker.engine,
                "buffer_mb": round(live.buffer.byte_count / 1e6),
                "last_ending": self._last_ending,
            }
            self._diagnostics.publish(facts, error, oldest_frame_s=live.settings.image_timeout_s)
