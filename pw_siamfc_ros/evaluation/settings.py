"""The settings of an evaluation and of a benchmark."""

import os
from dataclasses import dataclass

from pw_siamfc_ros.schema import Checked, setting

PROTOCOLS = ("many-starts", "four-starts", "one-pass")  # each includes those after it
MAX_DEFAULT_JOBS = 8


@dataclass(frozen=True)
class EvaluationSettings(Checked):
    protocol: str = setting(
        "four-starts",
        "Each includes the next. many-starts tracks six times the frames of four-starts, to tell a gain from noise.",
        choices=PROTOCOLS,
    )
    scene_cuts: bool = setting(True, "Test how our models leave and regain the target around a cut to another scene.")
    jobs: int = setting(0, f"Processes. 0 takes one for each core, up to {MAX_DEFAULT_JOBS}.", within=(0, 256))

    def worker_count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return self.jobs or min(cores, MAX_DEFAULT_JOBS)


@dataclass(frozen=True)
class BenchmarkSettings(Checked):
    frames: int = setting(120, "Updates in each tracker's turn.", within=(5, 10_000))
    rounds: int = setting(7, "Turns for each tracker. More evens out a busy machine.", within=(1, 1000))
    commands: bool = setting(True, "Also time the track and evaluate commands, and --help.")
