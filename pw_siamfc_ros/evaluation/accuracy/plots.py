"""The precision plot, the success plot, and the flight conditions."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from pw_siamfc_ros.evaluation.accuracy.figures import Figures, conditions_in, protocols_in
from pw_siamfc_ros.evaluation.metrics import ERROR_THRESHOLDS_PX, OVERLAP_THRESHOLDS, PRECISION_PX, Accuracy
from pw_siamfc_ros.evaluation.tables import percent
from pw_siamfc_ros.files import replacing

LINE_STYLES = ("-", "--", "-.", ":")


def write_plots(figures: dict[str, Figures], output: Path) -> None:
    plots = {"conditions": _conditions(figures)} if conditions_in(figures) else {}
    for protocol in protocols_in(figures):
        overall = {name: each.overall(protocol) for name, each in figures.items() if protocol in each.by_protocol}
        plots |= _curves(overall, protocol)
    for name, plot in plots.items():
        with replacing(output / f"{name}.png") as path:
            plot.savefig(path, dpi=130, bbox_inches="tight")


def _conditions(figures: dict[str, Figures]) -> Figure:
    conditions, flown = conditions_in(figures), {name: each for name, each in figures.items() if each.conditions}
    plot = Figure(figsize=(9, 1.2 + len(conditions) * (0.12 + 0.14 * len(flown))), tight_layout=True)
    rows, height = np.arange(len(conditions)), 0.8 / len(flown)
    for axes, figure in zip(plot.subplots(1, 2, sharey=True), ("delivered", "wrong"), strict=True):
        bars = []
        for index, each in enumerate(flown.values()):
            values = [each.share(condition, figure).value for condition in conditions]
            lengths = [100 * (value or 0) for value in values]
            bars.append(axes.barh(rows - 0.4 + (index + 0.5) * height, lengths, height))
            axes.bar_label(bars[-1], list(map(percent, values)), padding=2, fontsize=7)
        axes.set(xlabel=f"{figure.capitalize()} (% of frames)", xlim=(0, 110), ylim=(len(rows) - 0.5, -0.5))
        axes.set(yticks=rows, yticklabels=conditions, axisbelow=True)
        axes.grid(axis="x", alpha=0.3)
    plot.legend(bars, list(map(_plain, flown)), loc="lower center", bbox_to_anchor=(0.5, 1), ncol=2)
    return plot


def _plain(text: str) -> str:
    return text.replace("$", r"\$")


def _curves(accuracies: dict[str, Accuracy], protocol: str) -> dict[str, Figure]:
    precision = {name: (scored.precision, scored.precision_curve) for name, scored in accuracies.items()}
    success = {name: (scored.auc, scored.success_curve) for name, scored in accuracies.items()}
    figures = {
        "precision": _plot(precision, ERROR_THRESHOLDS_PX, "Centre error of at most (px)", f"At {PRECISION_PX} px"),
        "success": _plot(success, OVERLAP_THRESHOLDS, "Overlap above", "AUC"),
    }
    for kind, figure in figures.items():
        figure.axes[0].set_title(f"{kind.capitalize()}, {protocol}, by the got10k toolkit's rules")
    return {f"{kind}-{protocol}": figure for kind, figure in figures.items()}


def _plot(curves: dict[str, tuple[float, np.ndarray]], thresholds: np.ndarray, x_label: str, measure: str) -> Figure:
    figure = Figure(figsize=(6.4, 4.8), tight_layout=True)
    axes, entries = figure.subplots(), []
    for index, (name, (value, curve)) in enumerate(curves.items()):
        label = _plain(f"{percent(value)}  {name}")
        (line,) = axes.plot(thresholds, 100 * curve, LINE_STYLES[index % len(LINE_STYLES)], label=label)
        entries.append((value, line))
    axes.set(xlabel=x_label, ylabel="Frames (%)", xlim=(0, thresholds[-1]), ylim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend(handles=[line for _, line in sorted(entries, key=lambda entry: -entry[0])], title=measure)
    return figure
