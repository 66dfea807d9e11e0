"""`pw-siamfc track`."""

from __future__ import annotations

import argparse
import sys
from contextlib import ExitStack
from dataclasses import asdict
from itertools import filterfalse
from pathlib import Path

from pw_siamfc_ros.cli.file_kinds import CSV_HEADER, Kind
from pw_siamfc_ros.cli.options import add_settings, model_paths, parse_box, parse_point, read_settings
from pw_siamfc_ros.cli.outputs import Files, Output
from pw_siamfc_ros.tracking.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help="A video file, a folder of images, or a ROS 2 bag.")
    parser.add_argument(
        "--box", type=parse_box, action="append", dest="picks", metavar="X,Y,W,H",
        help="A target in the first frame, in pixels: left, top, width, height. Each is one more target.",
    )  # fmt: skip
    parser.add_argument(
        "--point", type=parse_point, action="append", dest="picks", metavar="X,Y", help="The same for a point on it."
    )
    parser.add_argument("--snap", action="store_true", help="Take each --box as rough, and find the object's own.")
    parser.add_argument("-o", "--output", type=Path, metavar="CSV", help="For the boxes. (default: standard output)")
    parser.add_argument("--annotated", type=Path, metavar="VIDEO", help="Also write a video with the boxes drawn.")
    parser.add_argument("--start", type=int, default=0, metavar="FRAME", help="The frame of the picks, counted from 0.")
    parser.add_argument("--fps", type=float, help="An even frame rate. (default: a video's own times; 30 for images)")
    parser.add_argument("--topic", help="A bag's image topic. (default: its only one)")
    add_settings(parser, Settings)


def files(arguments: argparse.Namespace) -> Files:
    source = arguments.input
    named = (arguments.output, Kind.TABLE), (arguments.annotated, Kind.VIDEO)
    return Files(
        [source, *(source.iterdir() if source.is_dir() else ()), *model_paths([arguments.model, arguments.snap_model])],
        [Output(path, kind) for path, kind in named if path],
    )


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from pw_siamfc_ros.cli.rows import writing_rows
    from pw_siamfc_ros.imaging.drawing import annotate
    from pw_siamfc_ros.notices import warn
    from pw_siamfc_ros.sources.clock import format_stamp
    from pw_siamfc_ros.sources.recording import open_recording
    from pw_siamfc_ros.sources.writer import VideoWriter
    from pw_siamfc_ros.tracking import MultiTracker

    if not arguments.picks:
        raise ValueError("name a target with --box X,Y,W,H or --point X,Y")
    if arguments.start < 0:
        raise ValueError(f"--start must be 0 or more, not {arguments.start}")
    recording = open_recording(arguments.input, arguments.start, arguments.fps, arguments.topic)
    tracker, first = MultiTracker(**asdict(read_settings(arguments, Settings))), recording.first
    for pick in arguments.picks:
        if len(pick) == 2:
            tracker.add_at(first.frame, pick, first.time_s)
        else:
            tracker.add(first.frame, pick, first.time_s, snap=arguments.snap)
    several = len(tracker.results) > 1
    header = CSV_HEADER + ",stamp" * (first.stamp_ns is not None) + ",id" * several

    with ExitStack() as stack:
        video = stack.enter_context(VideoWriter(arguments.annotated, recording.fps)) if arguments.annotated else None
        add_row = stack.enter_context(writing_rows(arguments.output, header))
        # Rows on a terminal show progress themselves.
        quiet = (not arguments.output and sys.stdout.isatty()) or not sys.stderr.isatty()
        progress = stack.enter_context(
            tqdm(total=recording.frame_count, initial=first.number, unit="frame", disable=quiet)
        )
        for number, time_s, frame, stamp_ns in recording.frames:
            if number > first.number:
                searching = list(filterfalse(tracker.has_given_up, tracker.results))
                tracker.update(frame, time_s=time_s)
                for track_id in filter(tracker.has_given_up, searching):
                    which = f" on target {track_id}" * several
                    warn(f"gave up{which} at frame {number}, so the rest is LOST; --give-up-s 0 searches to the end")
            if video:  # first, so that a video that cannot be written leaves an earlier table alone
                video.write(annotate(frame, tracker.results), time_s)
            stamp = "" if stamp_ns is None else f",{format_stamp(stamp_ns)}"
            for track_id, (box, score, state, _) in tracker.results.items():
                sides, which = ",".join(f"{value:.2f}" for value in box), f",{track_id}" * several
                add_row(f"{number},{time_s:.4f},{sides},{score:.3f},{state.name}{stamp}{which}")
            progress.update(number + 1 - progress.n)
    recording.check_at_end()
