"""Trackers and sequences in, figures out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pw_siamfc_ros.datasets.layouts import find_sequences
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation.metrics import Accuracy, accuracy, mean_accuracy
from pw_siamfc_ros.evaluation.own_model import OwnModel, own_models
from pw_siamfc_ros.evaluation.result_files import read_results, write_results
from pw_siamfc_ros.evaluation.runner import Contender, Trial, run_trials
from pw_siamfc_ros.evaluation.scene_cuts import CutFigures, cut_figures, plan_cuts
from pw_siamfc_ros.evaluation.settings import EvaluationSettings
from pw_siamfc_ros.evaluation.starts import ONE_PASS, Start, four_starts
from pw_siamfc_ros.evaluation.trust import Trust, trust
from pw_siamfc_ros.tracking import Settings


@dataclass(frozen=True)
class Figures:
    """One tracker's. Result files hold only boxes, so they have no `trust`; only our models are shown `cuts`."""

    by_protocol: dict[str, dict[str, Accuracy]]  # protocol, then sequence
    trust: Trust | None = None
    cuts: CutFigures | None = None
    refused_starts: int = 0

    def overall(self, protocol: str) -> Accuracy:
        return mean_accuracy(self.by_protocol[protocol].values())


def evaluate(
    sequences: list[Sequence],
    contenders: Iterable[Contender],
    output: Path,
    settings: EvaluationSettings,
    result_folders: Iterable[Path] = (),
) -> dict[str, Figures]:
    """Figures by tracker's name. Boxes go to `output/results`, and what a later call can reuse to `output/runs`."""
    contenders, folders = list(contenders), [folder.resolve() for folder in result_folders]
    _refuse_repeats("sequences", [sequence.name for sequence in sequences])
    _refuse_repeats("trackers", [each.name for each in contenders] + [folder.name for folder in folders])
    starts = [start for sequence in sequences for start in four_starts(sequence)]
    if settings.protocol == "one-pass":
        starts = [start for start in starts if start.name == ONE_PASS]
    cuts = plan_cuts(sequences) if settings.scene_cuts else []
    others = {folder.name: Figures(_accuracies(read_results(folder, starts))) for folder in folders}

    plan: dict[Contender, list[Trial]] = {
        contender: [*starts, *(cuts if isinstance(contender, OwnModel) else ())] for contender in contenders
    }
    figures = {}
    for contender, runs in run_trials(plan, output / "runs", settings.worker_count()).items():
        boxes = {start: runs[start].boxes for start in starts}
        write_results(output / "results" / contender.name, boxes)
        figures[contender.name] = Figures(
            _accuracies(boxes),
            trust([runs[start] for start in starts], [start.truth for start in starts]),
            cut_figures(cuts, [runs[cut] for cut in cuts]) if cuts and cuts[0] in runs else None,
            sum(runs[start].refused for start in starts),
        )
    return figures | others


def score_models(
    models: Iterable[str | Path],
    folder: str | Path,
    output: Path | None = None,
    *,
    protocol: str = "four-starts",
    jobs: int = 0,
    settings: Settings | None = None,
) -> list[Accuracy]:
    """Each model's `.precision` and `.auc`, from 0 to 1. With `output`, a second call reuses the first's runs."""
    contenders = own_models([str(model) for model in models], settings or Settings())
    how = EvaluationSettings(protocol=protocol, scene_cuts=False, jobs=jobs)
    with TemporaryDirectory() as scratch:
        figures = evaluate(list(find_sequences(folder)), contenders, output or Path(scratch), how)
    return [of_model.overall(protocol) for of_model in figures.values()]


def _accuracies(boxes: dict[Start, np.ndarray]) -> dict[str, dict[str, Accuracy]]:
    by_sequence: dict[str, list[Accuracy]] = {}
    for start, of_run in boxes.items():
        by_sequence.setdefault(start.sequence.name, []).append(accuracy(of_run, start.truth))
    by_protocol = {"one-pass": {name: of_runs[0] for name, of_runs in by_sequence.items()}}
    if len(boxes) == 4 * len(by_sequence):
        by_protocol["four-starts"] = {name: mean_accuracy(of_runs) for name, of_runs in by_sequence.items()}
    return by_protocol


def _refuse_repeats(kind: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"two {kind} are both called {repeated[0]!r}, and would share their result files")
