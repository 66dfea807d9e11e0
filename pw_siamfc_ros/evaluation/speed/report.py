"""A benchmark's figures as Markdown and JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass

from pw_siamfc_ros.evaluation.speed.benchmark import Ratio
from pw_siamfc_ros.evaluation.speed.timing import Timing
from pw_siamfc_ros.evaluation.tables import markdown_table, percent


@dataclass(frozen=True)
class SpeedReport:
    machine: str
    clip: str
    updates: dict[str, Timing]
    peers: list[str]  # those of `updates` that the others are divided by
    ratios: list[Ratio]

    def as_markdown(self) -> str:
        header = ["Update", "Median, ms", "99th percentile, ms", "Unseen, %", *(f"Over {peer}" for peer in self.peers)]
        updates = [
            [name, f"{timing.median_ms:.2f}", f"{timing.p99_ms:.2f}", percent(timing.unseen)]
            + [f"{ratio:.2f}" for ratio in self._over_peers(timing).values()]
            for name, timing in self.updates.items()
        ]
        ratios = [
            [each.what, f"{each.ms:.2f}", each.baseline, f"{each.baseline_ms:.2f}", f"{each.ratio:.2f}"]
            for each in self.ratios
        ]
        parts = [f"{self.machine}.\nOne thread, on {self.clip}.", markdown_table(header, updates)]
        if ratios:
            parts.append(markdown_table(["Case", "ms", "Against", "ms", "Ratio"], ratios))
        return "\n\n".join(parts)

    def as_json(self) -> str:
        updates = {
            name: {
                "median_ms": timing.median_ms,
                "p99_ms": timing.p99_ms,
                "unseen": timing.unseen,
                "over_peers": self._over_peers(timing),
            }
            for name, timing in self.updates.items()
        }
        ratios = [each._asdict() | {"ratio": each.ratio} for each in self.ratios]
        return json.dumps({"machine": self.machine, "clip": self.clip, "updates": updates, "cases": ratios}, indent=1)

    def _over_peers(self, timing: Timing) -> dict[str, float]:
        return {peer: timing.median_ms / self.updates[peer].median_ms for peer in self.peers}
