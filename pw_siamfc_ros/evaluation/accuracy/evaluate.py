"""Trackers and sequences in, figures out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from pw_siamfc_ros.datasets.layouts import list_sequences, load_sequences
from pw_siamfc_ros.datasets.left_out import LeftOut
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.datasets.splits import for_scoring
from pw_siamfc_ros.evaluation.accuracy.figures import Figures, score_boxes, score_outcomes
from pw_siamfc_ros.evaluation.accuracy.flights import plan_flights
from pw_siamfc_ros.evaluation.accuracy.result_files import read_results, write_results
from pw_siamfc_ros.evaluation.accuracy.runner import run_trials
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import plan_cuts
from pw_siamfc_ros.evaluation.accuracy.trials import Contender, Outcome, Trial
from pw_siamfc_ros.evaluation.metrics import Accuracy
from pw_siamfc_ros.evaluation.own_model import OwnModel, own_models
from pw_siamfc_ros.evaluation.settings import EvaluationSettings
from pw_siamfc_ros.evaluation.starts import starts_of
from pw_siamfc_ros.tracking import Settings


def evaluate(
    sequences: list[Sequence],
    contenders: Iterable[Contender],
    output: Path,
    settings: EvaluationSettings,
    result_folders: Iterable[Path] = (),
    left_out: LeftOut | None = None,
    conditions: Collection[str] = (),
) -> dict[str, Figures]:
    """Figures by tracker's name. Boxes go to `output/results`, and what a later call can reuse to `output/runs`.

    A sequence whose frames cannot be tracked through is scored for no tracker, and goes to `left_out`.
    """
    contenders, folders = list(contenders), [folder.resolve() for folder in result_folders]
    _refuse_repeats("sequences", [sequence.name for sequence in sequences])
    _refuse_repeats("trackers", [each.name for each in contenders] + [folder.name for folder in folders])
    starts = [start for sequence in sequences for start in starts_of(settings.protocol, sequence)]
    flights = plan_flights(sequences, conditions)
    cuts = plan_cuts(sequences) if settings.scene_cuts else []
    for folder in folders:
        read_results(folder, starts)  # a bad file should show before the work, not after

    def run(for_all: Iterable[Trial], for_ours: Iterable[Trial] = ()) -> dict[Contender, dict[Trial, Outcome]]:
        plan = {each: [*for_all, *(for_ours if isinstance(each, OwnModel) else ())] for each in contenders}
        return run_trials(plan, output / "runs", settings.worker_count())

    def run_alone(sequence: Sequence) -> Sequence:
        run(starts_of(settings.protocol, sequence))
        return sequence

    try:
        finished = run([*starts, *flights], cuts)
    except ValueError:
        run([])  # a tracker's own fault is not a sequence's
        left_out = left_out or LeftOut()
        # Finished runs are kept, so going through the sequences one by one repeats no work.
        sound = list(left_out.sift(sequences, run_alone, ValueError))
        if len(sound) == len(sequences):
            raise
        return evaluate(sound, contenders, output, settings, folders, left_out, conditions)

    for contender, outcomes in finished.items():
        write_results(output / "results" / contender.name, {start: outcomes[start].run.boxes for start in starts})
    figures = {contender.name: score_outcomes(outcomes) for contender, outcomes in finished.items()}
    # Only now is it known which frames are damaged, and every tracker is scored on the same ones.
    return figures | {folder.name: score_boxes(read_results(folder, starts)) for folder in folders}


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


def _refuse_repeats(kind: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"two {kind} are both called {repeated[0]!r}, and would share their result files")
