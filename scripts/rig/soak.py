"""Feeds the node 720p at 30 Hz, with re-inits, camera restarts and 1% corrupt frames. Fails on a crash or on growth."""

from __future__ import annotations

import argparse
import random
import time
from array import array
from collections import Counter, deque

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image

from pw_siamfc_ros.tracking import Box
from rig.film import endless_film
from rig.programs import Program, start_tracker
from rig.station import FRAME_NS, Station, private_ros

RATE_HZ = 30
FRAMES_PER_MINUTE = 60 * RATE_HZ
FRAMES_PER_INIT = 53  # over 1,000 in half an hour
FRAMES_PER_RESTART = 45 * RATE_HZ
OUTAGE_S = 1.5
ALLOWED_GROWTH_MB = 10


def corrupt(image: Image, chance: random.Random) -> Image:
    fields = {name: getattr(image, name) for name in ("header", "width", "height", "step", "encoding", "data")}
    faults: list[dict] = [
        {"step": 0},
        {"data": array("B")},
        {"data": image.data[:-1]},
        {"encoding": "foo"},
        {"width": 100_000},
    ]
    return Image(**fields | chance.choice(faults))


def restart_camera(station: Station, best_effort: bool) -> None:
    station.destroy_publisher(station.camera)
    station.camera = None
    station.spin(OUTAGE_S)
    station.stamp_ns += round(OUTAGE_S * RATE_HZ) * FRAME_NS
    station.open_camera(qos=qos_profile_sensor_data if best_effort else 10)


def soak(station: Station, node: Program, minutes: int) -> list[float]:
    """Returns the node's memory after each minute, less its libraries: the kernel may drop those and hide a leak."""
    film, chance, counts = endless_film(1280, 720), random.Random(0), Counter[str]()
    overlays = station.record(CompressedImage, "target/overlay/compressed")
    recent: deque[tuple[Box, int]] = deque(maxlen=10)
    memory_mb = []
    station.open_camera()
    station.connect(next(film)[0])
    due_s = time.monotonic()
    for index in range(1, minutes * FRAMES_PER_MINUTE + 1):
        image, box = next(film)
        image.header = station.next_header()
        if chance.random() < 0.01:
            image = corrupt(image, chance)
            counts["corrupt"] += 1
        else:
            recent.append((box, station.stamp_ns))
        station.camera.publish(image)
        if index % FRAMES_PER_INIT == 0:
            counts["inits" if station.init_target(*chance.choice(recent)).success else "inits refused"] += 1
        if index % FRAMES_PER_RESTART == 0:
            counts["restarts"] += 1
            restart_camera(station, best_effort=counts["restarts"] % 2 == 1)
        due_s = max(due_s + 1 / RATE_HZ, time.monotonic())
        station.spin(due_s - time.monotonic())
        if index % FRAMES_PER_MINUTE == 0:
            counts.update(frames=FRAMES_PER_MINUTE, boxes=len(station.boxes), overlays=len(overlays))
            for messages in (station.boxes, station.statuses, overlays):
                messages.clear()
            memory_mb.append(node.memory_mb() - node.memory_mb("RssFile"))
            memory = f"{memory_mb[-1]:.1f} MB, {node.memory_mb():.1f} with libraries"
            print(f"minute {len(memory_mb)}: {memory}, {dict(counts)}", flush=True)
    print("the node's own counts:", {key: n for key, n in station.next_report().items() if key.endswith("_frames")})
    return memory_mb


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    minutes = max(parser.parse_args().minutes, 1)
    with private_ros(), start_tracker("soak") as node:
        try:
            memory_mb = soak(Station("soak"), node, minutes)
        except TimeoutError as error:
            raise SystemExit(f"{node.log[-2000:]}\nFAILED: {error}") from None
        status = node.stop()
    growth_mb = memory_mb[-1] - memory_mb[0]
    print(
        f"memory: {memory_mb[0]:.1f} MB after one minute, {memory_mb[-1]:.1f} at the end, {max(memory_mb):.1f} at most"
    )
    if status or growth_mb > ALLOWED_GROWTH_MB:
        raise SystemExit(f"FAILED: exit status {status}, and memory grew by {growth_mb:.1f} MB")
    print("passed")


if __name__ == "__main__":
    main()
