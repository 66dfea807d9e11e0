"""The precision plot and the success plot."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pw_siamfc_ros.evaluation.metrics import ERROR_THRESHOLDS_PX, OVERLAP_THRESHOLDS, PRECISION_PX, Accuracy
from pw_siamfc_ros.evaluation.tables import percent
from pw_siamfc_ros.files import replacing

LINE_STYLES = ("-", "--", "-.", ":")


def write_plots(accuracies: dict[str, Accuracy], protocol: str, output: Path) -> None:
    precision = {name: (scored.precision, scored.precision_curve) for name, scored in accuracies.items()}
    success = {name: (scored.auc, scored.success_curve) for name, scored in accuracies.items()}
    figures = {
        "precision": _plot(precision, ERROR_THRESHOLDS_PX, "Centre error of at most (px)", f"At {PRECISION_PX} px"),
        "success": _plot(success, OVERLAP_THRESHOLDS, "Overlap above", "AUC"),
    }
    for kind, figure in figures.items():
        figure.axes[0].set_title(f"{kind.capitalize()}, {protocol}, by the got10k toolkit's rules")
        with replacing(output / f"{kind}-{protocol}.png") as path:
            figure.savefig(path, dpi=130)


def _plot(curves: dict[str, tuple[float, np.ndarray]], thresholds: np.ndarray, x_label: str, measure: str) -> Figure:
    figure = Figure(figsize=(6.4, 4.8), tight_layout=True)
    axes, entries = figure.subplots(), []
    for index, (name, (value, curve)) in enumerate(curves.items()):
        label = f"{percent(value)}  {name}".replace("$", r"\$")
        (line,) = axes.plot(thresholds, 100 * curve, LINE_STYLES[index % len(LINE_STYLES)], label=label)
        entries.append((value, line))
    axes.set(xlabel=x_label, ylabel="Frames (%)", xlim=(0, thresholds[-1]), ylim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend(handles=[line for _, line in sorted(entries, key=lambda entry: -entry[0])], title=measure)
    return figure
