"""`pw-siamfc evaluate`."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from fnmatch import fnmatchcase
from pathlib import Path

from pw_siamfc_ros.cli.file_kinds import Kind
from pw_siamfc_ros.cli.options import add_contenders, add_settings, model_paths, read_settings
from pw_siamfc_ros.cli.outputs import Files, Output, in_folder
from pw_siamfc_ros.evaluation.settings import PROTOCOLS, EvaluationSettings
from pw_siamfc_ros.tracking.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="A data set, a folder of sequences, or one sequence.")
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
    parser.add_argument("--no-plots", dest="plots", action="store_false", help="Do without matplotlib.")
    add_settings(parser, EvaluationSettings, title="evaluation")
    add_settings(parser, Settings, title="our tracker", without=("model",))


def files(arguments: argparse.Namespace) -> Files:
    from pw_siamfc_ros.evaluation.own_model import own_models

    models = ["default"] if arguments.models is None else arguments.models
    plots = [f"{plot}-{protocol}.png" for plot in ("precision", "success") for protocol in PROTOCOLS]
    report = ["report.md", "report.json", "sequences.csv", "runs", *(plots if arguments.plots else ())]
    trackers = {*(model.name for model in own_models(models, Settings())), *arguments.peers}
    results = [Output(arguments.output / "results" / name, Kind.FOLDER) for name in trackers]
    reads = [arguments.data, *arguments.results, *model_paths(models)]
    return Files(reads, in_folder(arguments.output, report) + results)


def run(arguments: argparse.Namespace) -> None:
    from pw_siamfc_ros.datasets.layouts import list_sequences, load_sequences
    from pw_siamfc_ros.datasets.left_out import LeftOut
    from pw_siamfc_ros.datasets.splits import for_scoring
    from pw_siamfc_ros.evaluation.accuracy.evaluate import evaluate
    from pw_siamfc_ros.evaluation.accuracy.report import protocols_in, summary, write_report
    from pw_siamfc_ros.evaluation.baselines.peers import Peer
    from pw_siamfc_ros.evaluation.own_model import own_models

    if arguments.plots:  # a missing library should show before the work, not after
        from pw_siamfc_ros.evaluation.accuracy.plots import write_plots

    settings = read_settings(arguments, EvaluationSettings)
    ours = own_models(["default"] if arguments.models is None else arguments.models, read_settings(arguments, Settings))
    peers = [Peer(name, arguments.peer_models) for name in arguments.peers]
    if not (ours or peers or arguments.results):
        raise ValueError("nothing to score: give --models, --peers or --results")
    found = list_sequences(arguments.data)
    for pattern in arguments.sequences or ():
        if not any(fnmatchcase(each.name, pattern) for each in found):
            raise ValueError(f"no sequence in {arguments.data} matches {pattern!r}; the first is {found[0].name!r}")
    if arguments.sequences:
        chosen = [each for each in found if any(fnmatchcase(each.name, pattern) for pattern in arguments.sequences)]
    else:
        chosen = for_scoring(found)
    unscored = 0 if arguments.sequences else len(found) - len(chosen)
    left_out = LeftOut()
    sequences = list(load_sequences(chosen, left_out))

    figures = evaluate(sequences, [*ours, *peers], arguments.output, settings, arguments.results, left_out)

    scored = next(iter(figures.values())).by_protocol["one-pass"]
    about = {
        "data": str(arguments.data),
        "frames": {sequence.name: len(sequence) for sequence in sequences if sequence.name in scored},
        "training_split_not_scored": unscored,
        "settings": {model.name: asdict(model.settings) for model in ours},
    }
    write_report(figures, arguments.output, about, left_out.reasons)
    for protocol in protocols_in(figures) if arguments.plots else ():
        overall = {name: each.overall(protocol) for name, each in figures.items() if protocol in each.by_protocol}
        write_plots(overall, protocol, arguments.output)
    split = f", without the training split's {unscored}, which --sequences '*' adds" if unscored else ""
    print(summary(figures, left_out.reasons), end="\n\n")
    print(f"Sequences: {len(scored)}{split}. The full report is {arguments.output / 'report.md'}")
