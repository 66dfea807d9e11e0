"""Finished runs on disk. A file is named after all that it depends on, so a stale one is never found."""

from __future__ import annotations

import io
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import numpy as np

from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.evaluation import runs
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import Cut
from pw_siamfc_ros.evaluation.baselines.peers import Peer
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_video, fingerprint
from pw_siamfc_ros.evaluation.own_model import OwnModel
from pw_siamfc_ros.evaluation.runs import Run
from pw_siamfc_ros.evaluation.starts import Start
from pw_siamfc_ros.files import write_atomically

Contender: TypeAlias = OwnModel | Peer
Trial: TypeAlias = Start | Cut


class Store:
    """It also keeps which frames are damaged, since a run has no rows for those."""

    def __init__(self, folder: Path, contenders: Iterable[Contender], sequences: Iterable[Sequence]) -> None:
        code = describe_code(runs.__file__)
        self._folder = folder
        self._contenders = {contender: fingerprint(contender.fingerprint(), code) for contender in contenders}
        self._sequences = {one.name: fingerprint(one.name, one.fps, describe_video(one.video)) for one in sequences}

    def has(self, contender: Contender, trial: Trial) -> bool:
        return self._run_path(contender, trial).exists()

    def save(self, contender: Contender, trial: Trial, run: Run) -> None:
        if trial.sequence.damaged:
            _save(self._damage_path(trial.sequence), np.array(sorted(trial.sequence.damaged)))
        if len(run.boxes) == len(trial.indices):  # else a frame that it saw has since proved damaged
            _save(self._run_path(contender, trial), np.column_stack(run))

    def load(self, contender: Contender, trial: Trial) -> Run:
        columns = np.load(self._run_path(contender, trial))
        return Run(columns[:, :4], columns[:, 4], columns[:, 5] > 0)

    def recall_damage(self, sequence: Sequence) -> None:
        if (path := self._damage_path(sequence)).exists():
            sequence.damaged.update(np.load(path).tolist())

    def _run_path(self, contender: Contender, trial: Trial) -> Path:
        sources = [self._sequences[source.name] for source in trial.sources]
        key = fingerprint(sources, trial.indices.tolist(), trial.truth[0].tolist())
        return self._folder / self._contenders[contender] / f"{key}.npy"

    def _damage_path(self, sequence: Sequence) -> Path:
        return self._folder / "damaged" / f"{self._sequences[sequence.name]}.npy"


def _save(path: Path, array: np.ndarray) -> None:
    np.save(buffer := io.BytesIO(), array)
    write_atomically(path, buffer.getvalue())
