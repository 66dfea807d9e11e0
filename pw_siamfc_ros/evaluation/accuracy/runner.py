"""Runs every tracker on its trials, in parallel, and keeps each finished run so that a stopped evaluation resumes."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from pathlib import Path

import cv2
from tqdm import tqdm

from pw_siamfc_ros.evaluation.accuracy.store import Contender, Store, Trial
from pw_siamfc_ros.evaluation.runs import AnyTracker, Run, run_trackers
from pw_siamfc_ros.notices import warn
from pw_siamfc_ros.sources.frames import name_frames

_worker_trackers: dict[Contender, AnyTracker] = {}


def run_trials(plan: Mapping[Contender, Sequence[Trial]], folder: Path, jobs: int) -> dict[Contender, dict[Trial, Run]]:
    """Afterwards each sequence knows its damaged frames, so that each trial's truth matches its run."""
    trackers = {contender: contender.build() for contender in plan}  # a bad model stops us before any work
    sequences = list(dict.fromkeys(one for trials in plan.values() for trial in trials for one in trial.sources))
    store = Store(folder, plan, sequences)
    while pending := _pending(plan, store):
        in_workers = jobs > 1 and len(pending) > 1
        finished = _run_in_workers(pending, store, jobs) if in_workers else _run_here(pending, store, trackers)
        with tqdm(total=sum(len(trial.indices) for trial in pending), unit="frame", disable=None) as progress:
            for frame_count in finished:
                progress.update(frame_count)
    for sequence in (one for one in sequences if one.damaged):
        warn(f"skipped {name_frames(sequence.damaged)} of {sequence.name}, which cannot be decoded")
    return {contender: {trial: store.load(contender, trial) for trial in trials} for contender, trials in plan.items()}


def _pending(plan: Mapping[Contender, Sequence[Trial]], store: Store) -> dict[Trial, list[Contender]]:
    """Who has yet to run each trial."""
    pending: dict[Trial, list[Contender]] = {}
    for contender, trials in plan.items():
        for trial in trials:
            store.recall_damage(trial.sequence)
            if not store.has(contender, trial):
                pending.setdefault(trial, []).append(contender)
    return pending


def _run_here(
    pending: dict[Trial, list[Contender]], store: Store, trackers: dict[Contender, AnyTracker]
) -> Iterator[int]:
    return (_run(trial, wanted, store, trackers) for trial, wanted in pending.items())


def _run_in_workers(pending: dict[Trial, list[Contender]], store: Store, jobs: int) -> Iterator[int]:
    # A fork would copy the runtimes' locks without their threads.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        longest_first = sorted(pending, key=lambda trial: -len(trial.indices))
        futures = [pool.submit(_run_in_worker, trial, pending[trial], store) for trial in longest_first]
        for future in as_completed(futures):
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


def _run_in_worker(trial: Trial, wanted: list[Contender], store: Store) -> int:
    _worker_trackers.update({contender: contender.build() for contender in wanted - _worker_trackers.keys()})
    store.recall_damage(trial.sequence)
    return _run(trial, wanted, store, _worker_trackers)


def _run(trial: Trial, wanted: list[Contender], store: Store, trackers: dict[Contender, AnyTracker]) -> int:
    frames = trial.frames()
    finished = run_trackers([trackers[contender] for contender in wanted], frames, trial.truth[0], trial.sequence.fps)
    for contender, run in zip(wanted, finished, strict=True):
        store.save(contender, trial, run)
    return len(trial.indices)
