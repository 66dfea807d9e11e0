"""Plays a video into the real node, gives it a box, prints what it publishes, and saves the result as a video."""

from __future__ import annotations

import argparse
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from sensor_msgs.msg import CompressedImage

from pw_siamfc_ros.cli.file_kinds import Kind
from pw_siamfc_ros.cli.options import parse_box
from pw_siamfc_ros.cli.outputs import Files, Output, check_files
from pw_siamfc_ros.imaging.drawing import annotate
from pw_siamfc_ros.imaging.messages import read_frame
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.sources.clock import NS_PER_S, to_ns
from pw_siamfc_ros.sources.video import open_video
from pw_siamfc_ros.sources.writer import VideoWriter
from pw_siamfc_ros.tracking import Box
from rig.programs import PACKAGE, Program, command, start_tracker
from rig.station import Station, private_ros

NAMESPACE = "demo"
FULL_OVERLAY = {"overlay_rate_hz": 240.0, "overlay_width": 1280, "overlay_quality": 90}


def render_scene(path: Path) -> Box:
    scene = Scene(seed=2)
    with VideoWriter(path, scene.fps) as writer:
        for picture in scene:
            writer.write(picture)
    return scene.box(0)


def launch_tracker() -> Program:
    if shutil.which("ros2"):
        return Program(["ros2", "launch", PACKAGE, "tracker.launch.py", f"namespace:={NAMESPACE}"])
    return start_tracker(NAMESPACE)


def run(video: Path, box: Box, output: Path) -> None:
    fps, station = open_video(video).fps, Station(NAMESPACE)
    overlays = station.record(CompressedImage, "target/overlay/compressed")
    with (
        VideoWriter(output, fps) as writer,
        launch_tracker() as tracker,
        Program(command("player_node", NAMESPACE, video=str(video.absolute()), paused=True)) as player,
    ):
        station.wait_for(lambda: overlays or not (tracker.is_running and player.is_running), "the first frame")
        if not overlays:
            raise SystemExit(tracker.log + player.log)
        print(tracker.log, end="")
        for name, value in FULL_OVERLAY.items():
            station.set_parameter("tracker", name, value)
        answer = station.init_target(box)
        if not answer.success:
            raise SystemExit(f"init_target refused the box: {answer.message}")
        print(f"init_target: {answer.message}")
        overlays.clear()
        station.set_parameter("player", "paused", False)

        box_count = 0
        while player.is_running:
            station.spin(0.1)
            for seen in station.boxes:
                sides = f"x {seen.x:7.1f}  y {seen.y:7.1f}  width {seen.width:6.1f}  height {seen.height:6.1f}"
                print(f"/{NAMESPACE}/target/bbox  track {seen.track_id}  {sides}  score {seen.score:.2f}")
            for overlay in overlays:
                time_s = to_ns(overlay.header.stamp) / NS_PER_S
                writer.write(annotate(read_frame(overlay), {}), time_s)
            box_count += len(station.boxes)
            station.boxes.clear()
            overlays.clear()
        if player.stop() or not tracker.is_running:
            raise SystemExit(tracker.log + player.log)
    print(f"{box_count} boxes. Saved {output}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, help="a video file or image folder (default: a made-up scene)")
    parser.add_argument("--box", type=parse_box, metavar="X,Y,W,H", help="the target in the video's first frame")
    parser.add_argument("--output", type=Path, default=Path("demo.mp4"), help="the video to write (default: demo.mp4)")
    options = parser.parse_args()
    if (options.video is None) != (options.box is None):
        parser.error("give a video and --box together, or neither")
    with ExitStack() as stack:
        if options.video is None:
            options.video = Path(stack.enter_context(TemporaryDirectory()), "scene.mp4")
            options.box = render_scene(options.video)
        stack.enter_context(private_ros())
        try:
            check_files(Files([options.video], [Output(options.output, Kind.VIDEO)]), force=False)
            run(options.video, options.box, options.output)
        except (ValueError, OSError) as error:
            raise SystemExit(f"scripts/demo: {error}") from None


if __name__ == "__main__":
    main()
