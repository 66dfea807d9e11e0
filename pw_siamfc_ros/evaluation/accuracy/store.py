"""Finished runs on disk. A file is named after all that it depends on, so a stale one is never found."""

from __future__ import annotations

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from pw_siamfc_ros import sources
from pw_siamfc_ros.datasets import sequence as sequence_code
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation import runs
from pw_siamfc_ros.evaluation.accuracy import readings
from pw_siamfc_ros.evaluation.accuracy.trials import Contender, Outcome, Trial
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_video, fingerprint
from pw_siamfc_ros.evaluation.runs import Run
from pw_siamfc_ros.files import write_atomically
from pw_siamfc_ros.imaging import frame, levels


class Store:
    """It also keeps which frames are damaged, since a run has no rows for those."""

    def __init__(self, folder: Path, contenders: Iterable[Contender], trials: Iterable[Trial]) -> None:
        showing = (str(module.__file__) for module in (sequence_code, frame, levels, readings, runs))
        code = fingerprint(describe_code(sources.__path__[0], *showing))
        self._folder = folder
        self._contenders = {contender: fingerprint(contender.fingerprint(), code) for contender in contenders}
        self._digests: dict[str | Path, str] = {}
        for part in (part for trial in trials for part in (trial.sequence, *trial.describe())):
            self._digest(part)  # now, so that every worker knows the files as they were at the start

    def has(self, contender: Contender, trial: Trial) -> bool:
        return self._run_path(contender, trial).exists()

    def save(self, contender: Contender, trial: Trial, outcome: Outcome) -> None:
        _save(self._run_path(contender, trial), np.column_stack([*outcome.run, outcome.truth]))

    def load(self, contender: Contender, trial: Trial) -> Outcome:
        columns = np.load(self._run_path(contender, trial))
        return Outcome(Run(columns[:, :4], columns[:, 4], columns[:, 5] > 0), columns[:, 6:])

    def save_damage(self, sequence: Sequence) -> None:
        if sequence.damaged:
            _save(self._damage_path(sequence), np.array(sorted(sequence.damaged)))

    def recall_damage(self, sequence: Sequence) -> None:
        if (path := self._damage_path(sequence)).exists():
            sequence.damaged.update(np.load(path).tolist())

    def _run_path(self, contender: Contender, trial: Trial) -> Path:
        span, parts = trial.span, map(self._digest, (trial.sequence, *trial.describe()))
        key = fingerprint(*parts, span, trial.backward, sorted(filter(span.__contains__, trial.sequence.damaged)))
        return self._folder / self._contenders[contender] / f"{key}.npy"

    def _damage_path(self, sequence: Sequence) -> Path:
        return self._folder / "damaged" / f"{self._digest(sequence)}.npy"

    def _digest(self, part: object) -> object:
        if not isinstance(part, Sequence | Path):
            return part
        key = part if isinstance(part, Path) else part.name
        if key not in self._digests:
            self._digests[key] = (
                fingerprint(describe_code(part))
                if isinstance(part, Path)
                else fingerprint(part.name, part.fps, describe_video(part.video), part.boxes.tobytes())
            )
        return self._digests[key]


def _save(path: Path, array: np.ndarray) -> None:
    np.save(buffer := io.BytesIO(), array)
    write_atomically(path, buffer.getvalue())
