"""All the ways to pick, select and drop a target: the services, and clicks on a picture."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from rclpy.node import Node
from std_srvs.srv import Trigger

from pw_siamfc_ros.node.live_tracks import LiveTracks
from pw_siamfc_ros.node.overlay import OVERLAY_TOPIC, overlay_size
from pw_siamfc_ros.node.target_topics import box_fields, read_box
from pw_siamfc_ros.sources.clock import ANOTHER_CLOCK_S, NS_PER_S, to_ns
from pw_siamfc_ros.srv import ChooseTarget, InitTarget
from pw_siamfc_ros.tracking import Box

_RQT_SUFFIX = "_mouse_left"  # rqt_image_view sends its clicks on the picture's topic with this ending


class Picking:
    """`check_camera` raises ValueError while the newest frame is too old to pick on."""

    def __init__(
        self,
        node: Node,
        live: LiveTracks,
        image_topic: str,
        check_camera: Callable[[], None],
        on_end: Callable[[str, list[int]], None],
        warn: Callable[[str], None],
    ) -> None:
        self._live, self._check_camera, self._on_end, self._warn = live, check_camera, on_end, warn
        self._log, self._detector = node.get_logger().info, None
        if find_spec("vision_msgs"):
            from pw_siamfc_ros.node.detector import Detector

            self._detector = Detector(node)
        node.create_service(InitTarget, "init_target", self._on_init_target)
        node.create_service(ChooseTarget, "select_target", partial(self._on_choice, self._select))
        node.create_service(ChooseTarget, "drop_target", partial(self._on_choice, self._drop))
        node.create_service(Trigger, "stop_tracking", self._on_stop_tracking)
        node.create_subscription(Time, "keep_frame", self._on_keep_frame, 10)
        for kind, topic, on_overlay in (
            (PointStamped, "pick_point", False),
            (PointStamped, "target/overlay/pick_point", True),
            (Point, image_topic + _RQT_SUFFIX, False),
            (Point, f"{image_topic}/compressed{_RQT_SUFFIX}", False),
            (Point, OVERLAY_TOPIC + _RQT_SUFFIX, True),
        ):
            node.create_subscription(kind, topic, self._click_handler(on_overlay), 1)

    def match(self) -> None:
        """Call it a few times a second."""
        if self._detector:
            self._detector.match()

    def _start(self, box: Box, stamp_ns: int, *, snap: bool, add: bool) -> tuple[int, Box]:
        self._check_camera()
        frame = self._live.buffer.since(stamp_ns)[0]
        if snap and not (box.width or box.height) and self._detector:
            with suppress(ValueError):  # no detection is there, or its frame has gone
                detected, its_stamp_ns = self._detector.box_under((box.x, box.y), frame.stamp_ns)
                self._live.buffer.since(its_stamp_ns)
                box, stamp_ns, snap = detected, its_stamp_ns, False
        track_id, adopted = self._live.start(box, stamp_ns, snap=snap, add=add)
        self._log(f"Started track {track_id}")
        return track_id, adopted

    def _on_init_target(self, request: InitTarget.Request, _response: Any) -> InitTarget.Response:
        box, stamp_ns = read_box(request), to_ns(request.stamp)
        try:
            if request.normalized:
                box = box.scaled(*self._live.buffer.since(stamp_ns)[0].size)
            track_id, adopted = self._start(box, stamp_ns, snap=request.snap, add=request.add)
        except ValueError as error:
            self._warn(f"Refused a target: {error}")
            return InitTarget.Response(message=str(error))
        message = f"track {track_id} is {self._live.tracks[track_id].result.state.value}"
        return InitTarget.Response(success=True, message=message, track_id=track_id, **box_fields(adopted))

    def _click_handler(self, on_overlay: bool) -> Callable[[Any], None]:
        def on_click(click: Any) -> None:
            point, stamp_ns = (click.point, to_ns(click.header.stamp)) if hasattr(click, "header") else (click, 0)
            try:
                # A viewer may stamp a click by its own clock.
                age_ns = self._live.buffer.since(0)[0].stamp_ns - stamp_ns
                stamp_ns = stamp_ns if 0 < age_ns < ANOTHER_CLOCK_S * NS_PER_S else 0
                size = self._live.buffer.since(stamp_ns)[0].size
                shown = overlay_size(size, self._live.settings) if on_overlay else size
                tap = Box(point.x, point.y, 0, 0).scaled(size[0] / shown[0], size[1] / shown[1])
                self._start(tap, stamp_ns, snap=True, add=False)
            except ValueError as error:
                self._warn(f"Refused a click: {error}")

        return on_click

    def _on_choice(self, act: Callable[[int], str], request: Any, _response: Any) -> ChooseTarget.Response:
        try:
            return ChooseTarget.Response(success=True, message=act(request.track_id))
        except ValueError as error:
            return ChooseTarget.Response(message=str(error))

    def _select(self, track_id: int) -> str:
        self._live.tracker.select(track_id)
        self._log(f"Selected track {track_id}")
        return f"track {track_id} is the primary"

    def _drop(self, track_id: int) -> str:
        return self._end("drop_target was called", [track_id])

    def _on_stop_tracking(self, _request: Any, _response: Any) -> Trigger.Response:
        ids = list(self._live.tracks)
        message = self._end("stop_tracking was called", ids) if ids else "there was no track"
        return Trigger.Response(success=True, message=message)

    def _end(self, reason: str, ids: list[int]) -> str:
        self._live.drop(ids)
        self._on_end(reason, ids)
        return "; ".join(f"track {track_id} has ended" for track_id in ids)

    def _on_keep_frame(self, stamp: Time) -> None:
        with suppress(ValueError):  # init_target will say that it has gone
            self._live.buffer.since(to_ns(stamp))[0].on_show = True
