"""Trackers and sequences in, figures out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pw_siamfc_ros.datasets.layouts import list_sequences, load_sequences
from pw_siamfc_ros.datasets.left_out import LeftOut
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.datasets.splits import for_scoring
from pw_siamfc_ros.evaluation.accuracy.result_files import read_results, write_results
from pw_siamfc_ros.evaluation.accuracy.runner import Contender, Trial, run_trials
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import Cut, CutFigures, cut_figures, plan_cuts
from pw_siamfc_ros.evaluation.accuracy.trust import Trust, trust
from pw_siamfc_ros.evaluation.metrics import Accuracy, accuracy, mean_accuracy, uav123_accuracy
from pw_siamfc_ros.evaluation.own_model import OwnModel, own_models
from pw_siamfc_ros.evaluation.runs import Run
from pw_siamfc_ros.evaluation.settings import EvaluationSettings
from pw_siamfc_ros.evaluation.starts import ONE_PASS, Start, four_starts
from pw_siamfc_ros.tracking import Settings


@dataclass(frozen=True)
class Figures:
    """One tracker's. Result files hold only boxes, so they have no `trust`; only our models are shown `cuts`."""

    by_protocol: dict[str, dict[str, Accuracy]]  # protocol, then sequence, by the got10k toolkit's rules
    by_uav123_toolkit: dict[str, Accuracy]  # one pass, by sequence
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
    left_out: LeftOut | None = None,
) -> dict[str, Figures]:
    """Figures by tracker's name. Boxes go to `output/results`, and what a later call can reuse to `output/runs`.

    A sequence whose frames cannot be tracked through is scored for no tracker, and goes to `left_out`.
    """
    contenders, folders = list(contenders), [folder.resolve() for folder in result_folders]
    _refuse_repeats("sequences", [sequence.name for sequence in sequences])
    _refuse_repeats("trackers", [each.name for each in contenders] + [folder.name for folder in folders])
    starts = _starts(sequences, settings)
    cuts = plan_cuts(sequences) if settings.scene_cuts else []
    for folder in folders:
        read_results(folder, starts)  # a bad file should show before the work, not after

    def run(starts: list[Start], cuts: list[Cut]) -> dict[Contender, dict[Trial, Run]]:
        plan: dict[Contender, list[Trial]] = {
            contender: [*starts, *(cuts if isinstance(contender, OwnModel) else ())] for contender in contenders
        }
        return run_trials(plan, output / "runs", settings.worker_count())

    def run_alone(sequence: Sequence) -> Sequence:
        run(_starts([sequence], settings), [])
        return sequence

    try:
        finished = run(starts, cuts)
    except ValueError:
        run([], [])  # a tracker's own fault is not a sequence's
        left_out = left_out or LeftOut()
        # Finished runs are kept, so going through the sequences one by one repeats no work.
        sound = list(left_out.sift(sequences, run_alone, ValueError))
        if len(sound) == len(sequences):
            raise
        return evaluate(sound, contenders, output, settings, folders, left_out)

    figures = {}
    for contender, runs in finished.items():
        boxes = {start: runs[start].boxes for start in starts}
        write_results(output / "results" / contender.name, boxes)
        figures[contender.name] = replace(
            _score(boxes),
            trust=trust([runs[start] for start in starts], [start.truth for start in starts]),
            cuts=cut_figures(cuts, [runs[cut] for cut in cuts]) if cuts and cuts[0] in runs else None,
            refused_starts=sum(runs[start].refused for start in starts),
        )
    # Only now is it known which frames are damaged, and every tracker is scored on the same ones.
    return figures | {folder.name: _score(read_results(folder, starts)) for folder in folders}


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
    sequences = list(load_sequences(for_scoring(list_sequences(folder)), LeftOut()))
    with TemporaryDirectory() as scratch:
        figures = evaluate(sequences, contenders, output or Path(scratch), how)
    return [of_model.overall(protocol) for of_model in figures.values()]


def _starts(sequences: list[Sequence], settings: EvaluationSettings) -> list[Start]:
    starts = [start for sequence in sequences for start in four_starts(sequence)]
    return [start for start in starts if settings.protocol != "one-pass" or start.name == ONE_PASS]


def _score(boxes: dict[Start, np.ndarray]) -> Figures:
    by_sequence: dict[str, list[Accuracy]] = {}
    for start, of_run in boxes.items():
        by_sequence.setdefault(start.sequence.name, []).append(accuracy(of_run, start.truth))
    by_protocol = {"one-pass": {name: of_runs[0] for name, of_runs in by_sequence.items()}}
    if len(boxes) == 4 * len(by_sequence):
        by_protocol["four-starts"] = {name: mean_accuracy(of_runs) for name, of_runs in by_sequence.items()}
    one_pass = (start for start in boxes if start.name == ONE_PASS)
    return Figures(by_protocol, {start.sequence.name: uav123_accuracy(boxes[start], start.truth) for start in one_pass})


def _refuse_repeats(kind: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"two {kind} are both called {repeated[0]!r}, and would share their result files")
