"""Decoding costs more than tracking, so all runs that need a frame are shown it together, and then it is dropped."""

from __future__ import annotations

from copy import copy
from itertools import takewhile
from typing import TypeAlias

import numpy as np

from pw_siamfc_ros.evaluation.accuracy.trials import Contender, Outcome, Trial
from pw_siamfc_ros.evaluation.runs import AnyTracker, Recorder

Reading: TypeAlias = dict[Trial, list[Contender]]  # who runs each trial


def plan_readings(wanted: Reading) -> list[Reading]:
    """One for each group of trials that overlap in one sequence, and go the same way."""
    readings: list[Reading] = []
    last_way, stop = None, 0
    for trial in sorted(wanted, key=lambda trial: (trial.sequence.name, trial.backward, trial.span.start)):
        way = trial.sequence, trial.backward
        if way != last_way or trial.span.start > stop:
            readings.append({})
            stop = 0
        readings[-1][trial] = wanted[trial]
        last_way, stop = way, max(stop, trial.span.stop)
    return readings


def run_reading(reading: Reading, trackers: dict[Contender, AnyTracker]) -> dict[tuple[Contender, Trial], Outcome]:
    """Nothing, if it is the first to meet damage: that may move starts, so they need planning again."""
    lead, spans = next(iter(reading)), [trial.span for trial in reading]
    sequence, first, stop = lead.sequence, min(span.start for span in spans), max(span.stop for span in spans)
    frames = sequence.numbered_backward(stop - 1) if lead.backward else sequence.numbered(first, stop)
    known_damage, scripts = len(sequence.damaged), [trial.script() for trial in reading]
    recorders = [[Recorder(copy(trackers[contender])) for contender in wanted] for wanted in reading.values()]
    truths: list[list[np.ndarray]] = [[] for _ in reading]

    for frame in takewhile(lambda _: len(sequence.damaged) == known_damage, frames):
        for span, script, of_trial, truth in zip(spans, scripts, recorders, truths, strict=True):
            for view in script(frame) if frame.number in span else ():
                truth.append(view.box)
                for recorder in of_trial:
                    recorder.show(view)

    if len(sequence.damaged) > known_damage:
        return {}
    return {
        (contender, trial): Outcome(recorder.run(), np.reshape(truth, (-1, 4)))
        for trial, of_trial, truth in zip(reading, recorders, truths, strict=True)
        for contender, recorder in zip(reading[trial], of_trial, strict=True)
    }
