"""Measures the node on the synthetic scene at 30 Hz, over shared memory. Run it on an idle machine."""

from __future__ import annotations

import argparse
import time
from statistics import median

from pw_siamfc_ros.msg import TrackedBox
from sensor_msgs.msg import CameraInfo

from pw_siamfc_ros.sources.clock import to_ns
from rig.film import crowded_film, endless_film
from rig.programs import Program, start_tracker
from rig.station import Station, private_ros

RATE_HZ = 30


def wait_until_ready(station: Station, node: Program) -> None:
    station.wait_for(lambda: "Ready" in node.log or not node.is_running, "the node to start")
    if not node.is_running:
        raise SystemExit(node.log)


def measure(options: argparse.Namespace) -> None:
    size, station = (options.width, options.height), Station("timing")
    film = crowded_film(*size) if options.targets else ((image, [box]) for image, box in endless_film(*size))
    station.open_camera()
    calibration = station.create_publisher(CameraInfo, "camera/camera_info", 10)
    sent_s: dict[int, float] = {}
    round_trips_s: list[float] = []

    def on_box(box: TrackedBox) -> None:
        round_trips_s.append(time.monotonic() - sent_s[to_ns(box.header.stamp)])

    def play(seconds: float) -> int:
        began_s, count = time.monotonic(), round(seconds * RATE_HZ)
        for index in range(count):
            image, _ = next(film)
            image.header = station.next_header()
            sent_s[station.stamp_ns] = time.monotonic()
            station.camera.publish(image)
            calibration.publish(CameraInfo(header=image.header))  # as a real driver does
            station.spin(began_s + (index + 1) / RATE_HZ - time.monotonic())
        return count

    station.create_subscription(TrackedBox, "target/bbox", on_box, 100)
    with start_tracker("timing", model=options.model, engine=options.engine) as first_start:
        wait_until_ready(station, first_start)  # leaves Python's bytecode behind, as any earlier run would
    started_s = time.monotonic()
    with start_tracker("timing", model=options.model, engine=options.engine) as node:
        wait_until_ready(station, node)
        ready_s = time.monotonic() - started_s
        image, boxes = next(film)
        station.connect(image)
        for box in boxes[: options.targets]:
            station.init_target(box, add=True)
        play(3)  # fills the frame buffer
        station.reports.clear()
        round_trips_s.clear()
        began_s, processor_s = time.monotonic(), node.processor_s
        frame_count = play(options.seconds)
        share = (node.processor_s - processor_s) / (time.monotonic() - began_s)
        memory_mb = node.memory_mb()

    update_ms, latency_ms = (
        median(float(report[key]) for report in station.reports if key in report) for key in ("update_ms", "latency_ms")
    )
    print(f"{options.width}x{options.height} bgr8 at {RATE_HZ} Hz, {options.model} on {station.reports[-1]['engine']}")
    print(f"ready after                      {ready_s:.2f} s")
    print(f"frames with a box                {len(round_trips_s)} of {frame_count}")
    print(f"update, median                   {update_ms:.2f} ms")
    print(f"frame received to box published  {latency_ms:.2f} ms (update + {latency_ms - update_ms:.2f})")
    print(f"frame sent to box received       {1000 * median(round_trips_s):.2f} ms")
    print(f"processor                        {share:.1%} of a core")
    print(f"resident memory                  {memory_mb:.0f} MB, {station.reports[-1]['buffer_mb']} of them frames")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/time_node", description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--height", type=int, default=720)
    parser.add_argument("--targets", type=int, help="Follow this many cars, of a picture with sixteen.")
    parser.add_argument("--model", default="default")
    parser.add_argument("--engine", default="auto")
    with private_ros():
        measure(parser.parse_args())
