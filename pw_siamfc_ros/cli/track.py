"""`pw-siamfc track`."""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path

from pw_siamfc_ros.cli.file_kinds import CSV_HEADER, Kind
from pw_siamfc_ros.cli.options import add_settings, model_paths, parse_box, read_settings
from pw_siamfc_ros.cli.outputs import Files, Output
from pw_siamfc_ros.tracking.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help="A video file, a folder of images, or a ROS 2 bag.")
    parser.add_argument(
        "--box", type=parse_box, required=True, metavar="X,Y,W,H",
        help="The target in the first frame, in pixels: left, top, width, height.",
    )  # fmt: skip
    parser.add_argument("-o", "--output", type=Path, metavar="CSV", help="For the boxes. (default: standard output)")
    parser.add_argument("--annotated", type=Path, metavar="VIDEO", help="Also write a video with the boxes drawn.")
    parser.add_argument("--start", type=int, default=0, metavar="FRAME", help="The frame of the box, counted from 0.")
    parser.add_argument("--fps", type=float, help="The frame rate. (default: a video's own, and 30 for images)")
    parser.add_argument("--topic", help="A bag's image topic. (default: its only one)")
    add_settings(parser, Settings)


def files(arguments: argparse.Namespace) -> Files:
    source = arguments.input
    named = (arguments.output, Kind.TABLE), (arguments.annotated, Kind.VIDEO)
    return Files(
        [source, *(source.iterdir() if source.is_dir() else ()), *model_paths([arguments.model])],
        [Output(path, kind) for path, kind in named if path],
    )


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from pw_siamfc_ros.cli.recording import open_recording
    from pw_siamfc_ros.media.drawing import annotate
    from pw_siamfc_ros.media.video import VideoWriter
    from pw_siamfc_ros.tracking import Box, Result, State, Tracker

    if arguments.start < 0:
        raise ValueError(f"--start must be 0 or more, not {arguments.start}")
    recording = open_recording(arguments.input, arguments.fps, arguments.topic)
    tracker = Tracker(**asdict(read_settings(arguments, Settings)))

    frames = islice(enumerate(recording.frames), arguments.start, None)
    if (first := next(frames, None)) is None:
        raise ValueError(f"{arguments.input} has no frame {arguments.start}")
    _, (time_s, frame) = first
    tracker.init(frame, arguments.box, time_s=time_s)
    result = Result(Box(*arguments.box), 1.0, State.TRACKING, 0.0)

    # Outputs open only now, so that a bad box or model leaves earlier ones as they were.
    with ExitStack() as stack:
        video = stack.enter_context(VideoWriter(arguments.annotated, recording.fps)) if arguments.annotated else None
        if arguments.output:
            arguments.output.parent.mkdir(parents=True, exist_ok=True)
        table = stack.enter_context(arguments.output.open("w")) if arguments.output else sys.stdout
        print(CSV_HEADER, file=table)
        quiet = table.isatty() or not sys.stderr.isatty()  # rows on a terminal show progress themselves
        total = recording.frame_count or None
        progress = tqdm(chain([first], frames), total=total, initial=arguments.start, unit="frame", disable=quiet)
        for index, (time_s, frame) in stack.enter_context(progress):
            if index > arguments.start:
                result = tracker.update(frame, time_s=time_s)
            box = ",".join(f"{value:.2f}" for value in result.box)
            print(f"{index},{time_s:.4f},{box},{result.score:.3f},{result.state.name}", file=table)
            if video:
                video.write(annotate(frame, result))
    if index + 1 < recording.frame_count:
        print(
            f"warning: {index + 1} of the {recording.frame_count} frames in {arguments.input} could be read",
            file=sys.stderr,
        )
