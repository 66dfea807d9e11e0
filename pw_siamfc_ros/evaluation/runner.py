"""Runs every tracker on its trials, in parallel, and keeps each finished run so that a stopped evaluation resumes."""

from __future__ import annotations

import io
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from tqdm import tqdm

from pw_siamfc_ros.evaluation import runs
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_video, fingerprint
from pw_siamfc_ros.evaluation.own_model import OwnModel
from pw_siamfc_ros.evaluation.peers import Peer
from pw_siamfc_ros.evaluation.runs import AnyTracker, Run, run_trackers
from pw_siamfc_ros.evaluation.scene_cuts import Cut
from pw_siamfc_ros.evaluation.starts import Start
from pw_siamfc_ros.files import write_atomically

Contender: TypeAlias = OwnModel | Peer
Trial: TypeAlias = Start | Cut
Wanted: TypeAlias = dict[Contender, Path]  # who has yet to run a trial, and where each run goes

_worker_trackers: dict[Contender, AnyTracker] = {}


def run_trials(plan: Mapping[Contender, Sequence[Trial]], store: Path, jobs: int) -> dict[Contender, dict[Trial, Run]]:
    """A run's file in `store` is named after all that it depends on, so a stale one is never found."""
    trackers = {contender: contender.build() for contender in plan}  # a bad model stops us before any work
    trial_keys = _trial_keys({trial for trials in plan.values() for trial in trials})
    paths: dict[Contender, dict[Trial, Path]] = {}
    pending: dict[Trial, Wanted] = {}
    for contender, trials in plan.items():
        folder = store / fingerprint(contender.fingerprint(), describe_code(runs.__file__))
        paths[contender] = {trial: folder / f"{trial_keys[trial]}.npy" for trial in trials}
        for trial, path in paths[contender].items():
            if not path.exists():
                pending.setdefault(trial, {})[contender] = path

    finished = _run_in_workers(pending, jobs) if jobs > 1 and len(pending) > 1 else _run_here(pending, trackers)
    with tqdm(total=sum(len(trial.indices) for trial in pending), unit="frame", disable=None) as progress:
        for frame_count in finished:
            progress.update(frame_count)
    return {contender: {trial: _load(path) for trial, path in paths[contender].items()} for contender in plan}


def _trial_keys(trials: set[Trial]) -> dict[Trial, str]:
    sources = {source for trial in trials for source in trial.sources}
    keys = {source: fingerprint(source.name, source.fps, describe_video(source.video)) for source in sources}
    return {
        trial: fingerprint([keys[source] for source in trial.sources], trial.indices.tolist(), trial.truth[0].tolist())
        for trial in trials
    }


def _run_here(pending: dict[Trial, Wanted], trackers: dict[Contender, AnyTracker]) -> Iterator[int]:
    return (_run(trial, wanted, trackers) for trial, wanted in pending.items())


def _run_in_workers(pending: dict[Trial, Wanted], jobs: int) -> Iterator[int]:
    # A fork would copy the runtimes' locks without their threads.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        longest_first = sorted(pending, key=lambda trial: -len(trial.indices))
        for future in as_completed([pool.submit(_run_in_worker, trial, pending[trial]) for trial in longest_first]):
            yield future.result()
    except BrokenExecutor as error:
        raise OSError("a worker was killed, perhaps for lack of memory: resume with fewer jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _run_in_worker(trial: Trial, wanted: Wanted) -> int:
    _worker_trackers.update({contender: contender.build() for contender in wanted.keys() - _worker_trackers.keys()})
    return _run(trial, wanted, _worker_trackers)


def _run(trial: Trial, wanted: Wanted, trackers: dict[Contender, AnyTracker]) -> int:
    chosen = [trackers[contender] for contender in wanted]
    finished = run_trackers(chosen, trial.frames(), trial.truth[0], trial.sequence.fps)
    for run, path in zip(finished, wanted.values(), strict=True):
        np.save(buffer := io.BytesIO(), np.column_stack(run))
        write_atomically(path, buffer.getvalue())
    return len(trial.indices)


def _load(path: Path) -> Run:
    columns = np.load(path)
    return Run(columns[:, :4], columns[:, 4], columns[:, 5] > 0)
