"""An evaluation's figures as Markdown, CSV and JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from pw_siamfc_ros.evaluation.accuracy.evaluate import Figures
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import LEAVE_WITHIN_FRAMES
from pw_siamfc_ros.evaluation.metrics import TOOLKITS, Accuracy, mean_accuracy
from pw_siamfc_ros.evaluation.settings import PROTOCOLS
from pw_siamfc_ros.evaluation.tables import csv_table, markdown_table, percent
from pw_siamfc_ros.files import write_atomically

Table = tuple[list[str], list[list[str]]]


def write_report(figures: dict[str, Figures], output: Path, about: dict[str, Any], left_out: dict[str, str]) -> None:
    """`about` says how the figures were made, and goes into the JSON. `left_out` has each such sequence's fault."""
    details = {"Score calibration, %": _calibration(figures)}
    for protocol in protocols_in(figures):
        columns = {name: each.by_protocol[protocol] for name, each in figures.items() if protocol in each.by_protocol}
        details[f"By sequence, {protocol}, got10k toolkit, %"] = _by_sequence(columns)
    columns = {name: each.by_uav123_toolkit for name, each in figures.items()}
    details["By sequence, one-pass, UAV123 toolkit, %"] = _by_sequence(columns)
    text = f"{summary(figures, left_out)}\n\n{_sections(details)}\n"
    write_atomically(output / "report.md", text.encode(errors="replace"))

    rows: list[list[str | float]] = [
        [name, protocol, sequence, round(scored.precision, 4), round(scored.auc, 4)]
        for name, of_tracker in figures.items()
        for protocol, by_sequence in of_tracker.by_protocol.items()
        for sequence, scored in by_sequence.items()
    ]
    table = csv_table(["tracker", "protocol", "sequence", "precision", "auc"], rows)
    write_atomically(output / "sequences.csv", table.encode())

    document = about | {"left_out": left_out, "toolkits": TOOLKITS}
    document["trackers"] = {name: _as_json(of_tracker) for name, of_tracker in figures.items()}
    write_atomically(output / "report.json", json.dumps(document, indent=1).encode())


def summary(figures: dict[str, Figures], left_out: dict[str, str]) -> str:
    by_uav123 = [[name, _pair(mean_accuracy(each.by_uav123_toolkit.values()))] for name, each in figures.items()]
    rest = {
        "Trust, %": _trust(figures),
        "Scene cuts, %": _cuts(figures),
        "Left out of every figure": (["Sequence", "Fault"], [list(row) for row in left_out.items()]),
    }
    parts = [
        _sections({"Accuracy, %": _accuracy(figures)}),
        f"These follow the got10k toolkit: {TOOLKITS['got10k']}.",
        _sections({"Accuracy by UAV123's toolkit, %": (["Tracker", "one-pass: precision / AUC"], by_uav123)}),
        f"These follow the MATLAB toolkit of UAV123's authors: {TOOLKITS['uav123']}.",
        _sections(rest),
    ]
    return "\n\n".join(filter(None, parts))


def protocols_in(figures: dict[str, Figures]) -> list[str]:
    return [protocol for protocol in PROTOCOLS if any(protocol in each.by_protocol for each in figures.values())]


def _sections(tables: dict[str, Table]) -> str:
    return "\n\n".join(f"## {title}\n\n{markdown_table(*table)}" for title, table in tables.items() if table[1])


def _pair(scored: Accuracy) -> str:
    return f"{percent(scored.precision)} / {percent(scored.auc)}"


def _accuracy(figures: dict[str, Figures]) -> Table:
    protocols = protocols_in(figures)
    return ["Tracker", *(f"{protocol}: precision / AUC" for protocol in protocols)], [
        [name, *(_pair(each.overall(protocol)) if protocol in each.by_protocol else "" for protocol in protocols)]
        for name, each in figures.items()
    ]


def _trust(figures: dict[str, Figures]) -> Table:
    header = [
        "Tracker",
        "Wrong while TRACKING",
        "TRACKING while visible",
        "Calibration error",
        "Starts refused (count)",
    ]
    return header, [
        [name, *map(percent, each.trust[:3]), str(each.refused_starts)] for name, each in figures.items() if each.trust
    ]


def _cuts(figures: dict[str, Figures]) -> Table:
    header = ["Tracker", "Cuts (count)", f"Left in {LEAVE_WITHIN_FRAMES} frames", "Back in 1 s", "Back in 1 s, paused"]
    return header, [
        [name, str(each.cuts.cuts), *map(percent, each.cuts[1:])] for name, each in figures.items() if each.cuts
    ]


def _calibration(figures: dict[str, Figures]) -> Table:
    return ["Tracker", "Score", "Frames (count)", "Mean score", "On target"], [
        [name, f"{100 * low:.0f} to {100 * high:.0f}", str(frames), percent(mean_score), percent(on_target)]
        for name, each in figures.items()
        for low, high, frames, mean_score, on_target in (each.trust.calibration if each.trust else ())
    ]


def _by_sequence(columns: dict[str, dict[str, Accuracy]]) -> Table:
    return ["Precision / AUC", *columns], [
        [sequence, *(_pair(column[sequence]) for column in columns.values())]
        for sequence in next(iter(columns.values()))
    ]


def _accuracy_as_json(by_sequence: dict[str, Accuracy], toolkit: str) -> dict[str, Any]:
    overall = mean_accuracy(by_sequence.values())
    return {
        "toolkit": toolkit,
        "precision": overall.precision,
        "auc": overall.auc,
        **{name: curve.tolist() for name, curve in overall._asdict().items()},
        "sequences": {name: {"precision": one.precision, "auc": one.auc} for name, one in by_sequence.items()},
    }


def _as_json(figures: Figures) -> dict[str, Any]:
    document = {protocol: _accuracy_as_json(scored, "got10k") for protocol, scored in figures.by_protocol.items()}
    document["one-pass"]["uav123_toolkit"] = _accuracy_as_json(figures.by_uav123_toolkit, "uav123")
    if figures.trust:
        bins = [one._asdict() for one in figures.trust.calibration]
        document["trust"] = figures.trust._asdict() | {"calibration": bins, "refused_starts": figures.refused_starts}
    if figures.cuts:
        document["scene_cuts"] = figures.cuts._asdict()
    return document
