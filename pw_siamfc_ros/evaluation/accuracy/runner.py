"""Runs every tracker on its trials, in parallel, and keeps each finished run so that a stopped evaluation resumes."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from pw_siamfc_ros.evaluation.accuracy.readings import Reading, plan_readings, run_reading
from pw_siamfc_ros.evaluation.accuracy.store import Store
from pw_siamfc_ros.evaluation.accuracy.trials import Contender, Outcome, Trial
from pw_siamfc_ros.evaluation.runs import AnyTracker, one_thread
from pw_siamfc_ros.notices import warn
from pw_siamfc_ros.sources.frames import name_frames

_worker_trackers: dict[Contender, AnyTracker] = {}


def run_trials(
    plan: Mapping[Contender, Sequence[Trial]], folder: Path, jobs: int
) -> dict[Contender, dict[Trial, Outcome]]:
    """Afterwards each sequence knows its damaged frames."""
    trackers = {contender: contender.build() for contender in plan}  # a bad model stops us before any work
    trials = list(dict.fromkeys(chain(*plan.values())))
    store = Store(folder, plan, trials)
    while readings := plan_readings(_pending(plan, store)):
        here = (_run(reading, store, trackers) for reading in readings)
        finished = _run_in_workers(readings, store, jobs) if jobs > 1 and len(readings) > 1 else here
        with tqdm(total=sum(map(_size, readings)), unit="frame", disable=None) as progress:
            for frame_count in finished:
                progress.update(frame_count)
    for sequence in dict.fromkeys(trial.sequence for trial in trials if trial.sequence.damaged):
        warn(f"skipped {name_frames(sequence.damaged)} of {sequence.name}, which cannot be decoded")
    return {contender: {trial: store.load(contender, trial) for trial in own} for contender, own in plan.items()}


def _pending(plan: Mapping[Contender, Sequence[Trial]], store: Store) -> Reading:
    """Who has yet to run each trial."""
    pending: Reading = {}
    for contender, trials in plan.items():
        for trial in trials:
            store.recall_damage(trial.sequence)
            if not store.has(contender, trial):
                pending.setdefault(trial, []).append(contender)
    return pending


def _size(reading: Reading) -> int:
    return sum(len(trial.span) * len(wanted) for trial, wanted in reading.items())


def _run_in_workers(readings: list[Reading], store: Store, jobs: int) -> Iterator[int]:
    # A fork would copy the runtimes' locks without their threads.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    try:
        futures = [pool.submit(_run_in_worker, one, store) for one in sorted(readings, key=_size, reverse=True)]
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

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _run_in_worker(reading: Reading, store: Store) -> int:
    unbuilt = set(chain(*reading.values())) - _worker_trackers.keys()
    _worker_trackers.update({contender: contender.build() for contender in unbuilt})
    return _run(reading, store, _worker_trackers)


def _run(reading: Reading, store: Store, trackers: dict[Contender, AnyTracker]) -> int:
    sequence = next(iter(reading)).sequence
    store.recall_damage(sequence)
    with one_thread():
        outcomes = run_reading(reading, trackers)
    for (contender, trial), outcome in outcomes.items():
        store.save(contender, trial, outcome)
    store.save_damage(sequence)
    return _size(reading)
