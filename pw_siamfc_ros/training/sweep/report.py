"""A sweep as a table, as JSON and as a plot."""

from __future__ import annotations

import json
from pathlib import Path

from matplotlib.figure import Figure

from pw_siamfc_ros.evaluation.tables import markdown_table, percent
from pw_siamfc_ros.files import replacing, write_atomically
from pw_siamfc_ros.training.sweep.points import Point


def table(points: list[Point]) -> str:
    rows = [
        [
            f"{point.ratio:g}",
            "yes" if point.weighting else "no",
            f"{point.parameters / 1e6:.2f}",
            percent(point.precision),
            percent(point.auc),
            f"{point.update_ms:.2f}",
        ]
        for point in points
    ]
    return markdown_table(["Ratio", "Weighting", "Parameters (M)", "Precision", "AUC", "Update (ms)"], rows)


def write_report(points: list[Point], folder: Path) -> None:
    write_atomically(folder / "sweep.md", f"{table(points)}\n".encode())
    write_atomically(folder / "sweep.json", json.dumps([point._asdict() for point in points], indent=1).encode())
    figure = Figure(figsize=(9, 3.8), tight_layout=True)
    by_time, by_size = figure.subplots(1, 2, sharey=True)
    for weighting, label in ((True, "with weighting"), (False, "without")):
        line = [point for point in points if point.weighting == weighting]
        precisions = [100 * point.precision for point in line]
        for axes, costs in ((by_time, [p.update_ms for p in line]), (by_size, [p.parameters / 1e6 for p in line])):
            colour = axes.plot(costs, precisions, "o-" if weighting else "s--", label=label)[0].get_color()
            for point, place in zip(line, zip(costs, precisions, strict=True), strict=True):
                axes.annotate(
                    f"{point.ratio:g}",
                    place,
                    (-20, 5) if weighting else (5, -11),
                    textcoords="offset points",
                    color=colour,
                )
            axes.grid(visible=True, alpha=0.3)
            axes.margins(0.1)
    by_time.set(xlabel="Median update (ms)", ylabel="Precision, four starts (%)")
    by_size.set(xlabel="Parameters (millions)")
    by_size.legend(title="Labels are pruning ratios", loc="lower right")
    with replacing(folder / "sweep.png") as path:
        figure.savefig(path, dpi=110)
