"""`pw-siamfc evaluate`."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from pw_siamfc_ros.cli.file_kinds import Kind
from pw_siamfc_ros.cli.options import add_contenders, add_settings, model_paths, read_settings
from pw_siamfc_ros.cli.outputs import Files, Output, in_folder
from pw_siamfc_ros.evaluation.settings import PROTOCOLS, EvaluationSettings
from pw_siamfc_ros.tracking.settings import Settings

if TYPE_CHECKING:
    from pw_siamfc_ros.evaluation.own_model import OwnModel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", help="Data sets, folders of sequences, or single sequences.")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("evaluation"), metavar="FOLDER",
        help="For the report. Finished runs in it are reused. (default: evaluation)",
    )  # fmt: skip
    parser.add_argument(
        "--sequences", nargs="+", metavar="NAME",
        help="Only these; * is a wildcard. (default: all, or the test split of a data set that has one)",
    )  # fmt: skip
    add_contenders(parser, "default")
    parser.add_argument(
        "--results", nargs="+", action="extend", type=Path, default=[], metavar="FOLDER",
        help="Also score another tracker's result files, one SEQUENCE.txt each.",
    )  # fmt: skip
    parser.add_argument(
        "--tune", nargs="+", action="append", default=[], metavar="NAME=VALUE",
        help="Also run a variant of each model with these tuned numbers or settings, such as "
        "motion.velocity_lag_s=0.5 or keep_score=0.6. Repeat the option for further variants.",
    )  # fmt: skip
    parser.add_argument(
        "--conditions", nargs="*", action="extend", metavar="NAME",
        help="Also run the flight conditions: those named, such as dimmed, turning, gone or tap, or else all.",
    )  # fmt: skip
    parser.add_argument("--no-plots", dest="plots", action="store_false", help="Do without matplotlib.")
    add_settings(parser, EvaluationSettings, title="evaluation")
    add_settings(parser, Settings, title="our tracker", without=("model",))


def files(arguments: argparse.Namespace) -> Files:
    ours = _our_models(arguments)
    plots = [f"{plot}-{protocol}.png" for plot in ("precision", "success") for protocol in PROTOCOLS]
    plots += [] if arguments.conditions is None else ["conditions.png"]
    report = ["report.md", "report.json", "sequences.csv", "runs", *(plots if arguments.plots else ())]
    trackers = {*(model.name for model in ours), *arguments.peers}
    results = [Output(arguments.output / "results" / name, Kind.FOLDER) for name in trackers]
    reads = [*arguments.data, *arguments.results, *model_paths(model.settings.model for model in ours)]
    return Files(reads, in_folder(arguments.output, report) + results)


def run(arguments: argparse.Namespace) -> None:
    from pw_siamfc_ros.datasets.layouts import list_sequences, load_sequences
    from pw_siamfc_ros.datasets.left_out import LeftOut
    from pw_siamfc_ros.datasets.splits import for_scoring
    from pw_siamfc_ros.evaluation.accuracy.conditions import CONDITIONS
    from pw_siamfc_ros.evaluation.accuracy.evaluate import evaluate
    from pw_siamfc_ros.evaluation.accuracy.report import write_report
    from pw_siamfc_ros.evaluation.accuracy.summary import summary
    from pw_siamfc_ros.evaluation.baselines.peers import Peer

    if arguments.plots:  # a missing library should show before the work, not after
        from pw_siamfc_ros.evaluation.accuracy.plots import write_plots

    settings = read_settings(arguments, EvaluationSettings)
    ours = _our_models(arguments)
    peers = [Peer(name, arguments.peer_models) for name in arguments.peers]
    if not (ours or peers or arguments.results):
        raise ValueError("nothing to score: give --models, --peers or --results")
    if arguments.conditions is not None and not (ours or peers):
        raise ValueError("--conditions needs a tracker to run: give --models or --peers")
    conditions = [] if arguments.conditions is None else arguments.conditions or list(CONDITIONS)
    data = ", ".join(map(str, arguments.data))
    found = [each for folder in arguments.data for each in list_sequences(folder)]
    for pattern in arguments.sequences or ():
        if not any(fnmatchcase(each.name, pattern) for each in found):
            raise ValueError(f"no sequence in {data} matches {pattern!r}; the first is {found[0].name!r}")
    if arguments.sequences:
        chosen = [each for each in found if any(fnmatchcase(each.name, pattern) for pattern in arguments.sequences)]
    else:
        chosen = for_scoring(found)
    unscored = 0 if arguments.sequences else len(found) - len(chosen)
    left_out = LeftOut()
    sequences = list(load_sequences(chosen, left_out))

    figures = evaluate(sequences, [*ours, *peers], arguments.output, settings, arguments.results, left_out, conditions)

    scored = next(iter(figures.values())).by_protocol["one-pass"]
    about = {
        "data": data,
        "frames": {sequence.name: len(sequence) for sequence in sequences if sequence.name in scored},
        "training_split_not_scored": unscored,
        "settings": {model.name: asdict(model.settings) for model in ours},
    }
    tuning = {model.name: asdict(model.tuning) for model in ours}
    write_report(figures, arguments.output, about, left_out.reasons, tuning)
    if arguments.plots:
        write_plots(figures, arguments.output)
    split = f", without the training split's {unscored}, which --sequences '*' adds" if unscored else ""
    print(summary(figures, left_out.reasons), end="\n\n")
    print(f"Sequences: {len(scored)}{split}. The full report is {arguments.output / 'report.md'}")


def _our_models(arguments: argparse.Namespace) -> list[OwnModel]:
    from pw_siamfc_ros.evaluation.own_model import own_models, with_variants

    models = ["default"] if arguments.models is None else arguments.models
    if arguments.tune and not models:
        raise ValueError("--tune changes our models, and --models names none")
    return with_variants(own_models(models, read_settings(arguments, Settings)), arguments.tune)
