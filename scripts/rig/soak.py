"""Feeds the node a faulty 720p camera. Fails on a false output, a lost track, a crash, or growth of memory."""

from __future__ import annotations

import argparse
import random
import time
from collections import Counter
from itertools import cycle

from geometry_msgs.msg import Vector3Stamped
from sensor_msgs.msg import CompressedImage

from pw_siamfc_ros.sources.clock import to_ns
from pw_siamfc_ros.tracking import Box
from rig.faulty_camera import FaultyCamera
from rig.programs import Program, start_tracker
from rig.station import Station, private_ros

FAULTS = ("freeze", "stray_stamp", "change_resolution", "swap_frames", "fall_silent", "repeat_frames", "loop")
FRAMES_BEFORE, FRAMES_AFTER = 15, 40
ALLOWED_GROWTH_MB = 10
FAILURES = ("false boxes", "false bearings", "tracks lost", "tracks kept past a loop", "stale picks taken")


class Soak:
    def __init__(self, station: Station) -> None:
        self._station, self._chance, self.counts = station, random.Random(0), Counter[str]()
        self._overlays = station.record(CompressedImage, "target/overlay/compressed")
        self._bearings = station.record(Vector3Stamped, "target/bearing")
        self.camera = FaultyCamera(station, self._chance)
        self.camera.play(FRAMES_BEFORE)

    def episode(self, fault: str) -> None:
        """A pick on a recent frame, the fault, and the time to recover from it."""
        station, camera = self._station, self.camera
        while not (track_id := station.init_target(*self._chance.choice(camera.recent)).track_id):
            self.counts["picks of a frame that was lost"] += 1
            camera.play(1)
        camera.play(FRAMES_BEFORE)
        getattr(camera, fault)()
        if fault == "fall_silent":
            self.counts["stale picks taken"] += station.init_target(camera.recent[-1][0]).success
            camera.restart()
        camera.play(FRAMES_AFTER)
        if fault == "loop":
            self.counts["tracks kept past a loop"] += station.statuses[-1].track_id != 0
        else:
            self.counts["tracks lost"] += station.statuses[-1].track_id != track_id
            self.counts["not yet found again"] += station.statuses[-1].state != station.statuses[-1].TRACKING
        self.counts[fault] += 1
        self._audit()

    def _audit(self) -> None:
        station, truths = self._station, self.camera.truths
        rays = {to_ns(bearing.header.stamp): bearing.vector for bearing in self._bearings}
        for seen in station.boxes:
            stamp_ns, box = to_ns(seen.header.stamp), Box(seen.x, seen.y, seen.width, seen.height)
            truth, ray = truths.get(stamp_ns), rays.get(stamp_ns)
            self.counts["false boxes"] += not truth or box.overlap(truth.box) < 0.1
            if truth and truth.focal_px and ray:
                self.counts["bearings checked"] += 1
                error_px = truth.focal_px * ray.x / ray.z - (box.centre[0] - seen.image_width / 2)
                self.counts["false bearings"] += abs(error_px) > 0.01
        self.counts.update(boxes=len(station.boxes), overlays=len(self._overlays))
        for messages in (station.boxes, station.statuses, station.reports, self._overlays, self._bearings):
            messages.clear()
        self.camera.truths = dict(list(truths.items())[-FRAMES_AFTER:])  # their boxes may be on the way


def run(soak: Soak, node: Program, minutes: int) -> list[float]:
    """Returns the node's memory after each minute, less its libraries: the kernel may drop those and hide a leak."""
    faults, began_s, memory_mb = cycle(FAULTS), time.monotonic(), []
    for minute in range(1, minutes + 1):
        while time.monotonic() - began_s < 60 * minute:
            soak.episode(next(faults))
        memory_mb.append(node.memory_mb() - node.memory_mb("RssFile"))
        counts = {"frames": soak.camera.sent, "corrupt": soak.camera.corrupt, **soak.counts}
        print(f"minute {minute}: {memory_mb[-1]:.1f} MB, {node.memory_mb():.1f} with libraries, {counts}", flush=True)
    return memory_mb


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    minutes = max(parser.parse_args().minutes, 1)
    with private_ros(), start_tracker("soak") as node:
        try:
            soak = Soak(station := Station("soak"))
            memory_mb = run(soak, node, minutes)
            print("the node's counts:", {key: n for key, n in station.next_report().items() if key.endswith("_frames")})
        except TimeoutError as error:
            raise SystemExit(f"{node.log[-2000:]}\nFAILED: {error}") from None
        status = node.stop()
    growth_mb, failures = memory_mb[-1] - memory_mb[0], {name: n for name in FAILURES if (n := soak.counts[name])}
    print(
        f"memory: {memory_mb[0]:.1f} MB after one minute, {memory_mb[-1]:.1f} at the end, {max(memory_mb):.1f} at most"
    )
    if status or failures or growth_mb > ALLOWED_GROWTH_MB:
        raise SystemExit(f"FAILED: exit status {status}, memory grew by {growth_mb:.1f} MB, failures {failures}")
    print("passed")


if __name__ == "__main__":
    main()
