"""`pw-siamfc benchmark`."""

from __future__ import annotations

import argparse
from pathlib import Path

from pw_siamfc_ros.cli.options import add_contenders, add_settings, model_paths, parse_box, read_settings
from pw_siamfc_ros.cli.outputs import Files, in_folder
from pw_siamfc_ros.evaluation.settings import BenchmarkSettings
from pw_siamfc_ros.tracking.settings import Settings

DEFAULT_MODELS = ["default", "fast"]
COMMAND_CLIP_TURNS = 5  # the commands' video is this many turns long, so that loading the model does not rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", nargs="?", type=Path, help="A video or image folder. (default: a synthetic scene)")
    parser.add_argument("--box", type=parse_box, metavar="X,Y,W,H", help="The target in the video's first frame.")
    add_contenders(parser, " ".join(DEFAULT_MODELS))
    parser.add_argument(
        "--eager", nargs=2, metavar=("MODEL", "CHECKPOINT"),
        help="Also time a model against PyTorch on the checkpoint that it was exported from.",
    )  # fmt: skip
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="For benchmark.md and benchmark.json.")
    add_settings(parser, BenchmarkSettings)


def files(arguments: argparse.Namespace) -> Files:
    reads = [*model_paths(arguments.models or DEFAULT_MODELS), *map(Path, arguments.eager or ())]
    writes = in_folder(arguments.output, ("benchmark.md", "benchmark.json")) if arguments.output else []
    return Files([*reads, arguments.video] if arguments.video else reads, writes)


def run(arguments: argparse.Namespace) -> None:
    from pw_siamfc_ros.cli.overhead import time_commands, time_slowest_help
    from pw_siamfc_ros.evaluation.baselines.peers import Peer
    from pw_siamfc_ros.evaluation.own_model import own_models
    from pw_siamfc_ros.evaluation.speed.benchmark import time_against_eager, time_hard_cases, time_updates
    from pw_siamfc_ros.evaluation.speed.hardware import describe_machine
    from pw_siamfc_ros.evaluation.speed.picks import time_picks
    from pw_siamfc_ros.evaluation.speed.report import SpeedReport
    from pw_siamfc_ros.evaluation.speed.timing import load_clip, scene_clip
    from pw_siamfc_ros.files import write_atomically
    from pw_siamfc_ros.simulation.scene import Scene
    from pw_siamfc_ros.sources.video import open_video
    from pw_siamfc_ros.tracking import Box

    settings = read_settings(arguments, BenchmarkSettings)
    if (arguments.video is None) != (arguments.box is None):
        raise ValueError("give a video and --box together, or neither")
    models = own_models(DEFAULT_MODELS if arguments.models is None else arguments.models, Settings())
    peers = [Peer(name, arguments.peer_models) for name in arguments.peers]
    if arguments.video:
        clip = load_clip(open_video(arguments.video), Box(*arguments.box), settings.frames)
    else:
        clip = scene_clip(Scene(), settings.frames)

    ratios = []
    if arguments.eager:
        ratios.append(time_against_eager(arguments.eager[0], Path(arguments.eager[1]), clip, settings))
    updates = time_updates(models, peers, clip, settings)
    if models:
        ratios += [*time_hard_cases(models, clip, settings), *time_picks(models[0].settings.model, settings.rounds)]
    if models and settings.commands:
        scene = Scene(frame_count=COMMAND_CLIP_TURNS * settings.frames)
        ratios += [*time_commands(models[0].settings.model, scene, settings.rounds), time_slowest_help(settings.rounds)]

    height, width = clip.frames[0].shape[:2]
    source = f"{arguments.video or 'the synthetic scene'} at {width}x{height}"
    about_clip = f"{source}, {settings.rounds} rounds of {settings.frames} updates"
    report = SpeedReport(describe_machine(), about_clip, updates, arguments.peers, ratios)
    print(report.as_markdown())
    if arguments.output:
        write_atomically(arguments.output / "benchmark.md", f"{report.as_markdown()}\n".encode())
        write_atomically(arguments.output / "benchmark.json", report.as_json().encode())
