"""An evaluation's figures as Markdown, CSV and JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from pw_siamfc_ros.evaluation.accuracy.figures import SCENE_CUTS, Figures, against_baseline, protocols_in
from pw_siamfc_ros.evaluation.accuracy.summary import ACCURACY, CUTS, DELIVERY, Table, section, summary
from pw_siamfc_ros.evaluation.metrics import TOOLKITS, Accuracy, mean_accuracy
from pw_siamfc_ros.evaluation.tables import csv_table, pair, percent
from pw_siamfc_ros.files import write_atomically


def write_report(
    figures: dict[str, Figures], output: Path, about: dict[str, Any], left_out: dict[str, str], tuning: dict[str, Any]
) -> None:
    """`about` and `tuning` say how the figures were made, for the JSON. `left_out` has each such sequence's fault."""
    text = "\n\n".join(filter(None, [summary(figures, left_out), *_details(figures)])) + "\n"
    write_atomically(output / "report.md", text.encode(errors="replace"))
    write_atomically(output / "sequences.csv", _as_csv(figures).encode())
    document = about | {"left_out": left_out, "toolkits": TOOLKITS}
    document["trackers"] = {name: _as_json(figures, name) for name in figures}
    document |= {"baseline": next(iter(figures)), "tuning": tuning}
    write_atomically(output / "report.json", json.dumps(document, indent=1).encode())


def _details(figures: dict[str, Figures]) -> list[str]:
    tables = {"Score calibration, %": _calibration(figures)}
    for protocol in protocols_in(figures):
        columns = {name: each.by_protocol[protocol] for name, each in figures.items() if protocol in each.by_protocol}
        tables[f"By sequence, {protocol}, got10k toolkit, %"] = _accuracy_by_sequence(columns)
    columns = {name: each.by_uav123_toolkit for name, each in figures.items()}
    tables["By sequence, one-pass, UAV123 toolkit, %"] = _accuracy_by_sequence(columns)
    for protocol in protocols_in(figures):
        tables[f"Delivered and wrong by sequence, {protocol}, %"] = _delivery_by_sequence(figures, protocol)
    return [section(title, table) for title, table in tables.items()]


def _calibration(figures: dict[str, Figures]) -> Table:
    return ["Tracker", "Score", "Frames (count)", "Mean score", "On target"], [
        [name, f"{100 * low:.0f} to {100 * high:.0f}", str(frames), percent(mean_score), percent(on_target)]
        for name, each in figures.items()
        for low, high, frames, mean_score, on_target in (each.trust.calibration if each.trust else ())
    ]


def _accuracy_by_sequence(columns: dict[str, dict[str, Accuracy]]) -> Table:
    return ["Precision / AUC", *columns], [
        [sequence, *(pair(column[sequence].precision, column[sequence].auc) for column in columns.values())]
        for sequence in next(iter(columns.values()))
    ]


def _delivery_by_sequence(figures: dict[str, Figures], protocol: str) -> Table:
    ran = {name: each for name, each in figures.items() if each.trust}
    return ["Delivered / wrong", *ran], [
        [sequence, *(pair(*(each.share(protocol, one).of(sequence) for one in DELIVERY)) for each in ran.values())]
        for sequence in next((each.by_uav123_toolkit for each in ran.values()), ())
    ]


def _sequences_of(figures: Figures, test: str) -> list[str]:
    return list(figures.by_protocol.get(test) or figures.share(test, "wrong").totals)


def _as_csv(figures: dict[str, Figures]) -> str:
    columns, rows = [*ACCURACY, *DELIVERY], list[list[str | float]]()
    for name, each in figures.items():
        for test in (*each.by_protocol, *each.conditions):
            for sequence in _sequences_of(each, test):
                values = (each.share(test, column).of(sequence) for column in columns)
                rows.append([name, test, sequence, *("" if value is None else round(value, 4) for value in values)])
    return csv_table(["tracker", "protocol", "sequence", *columns], rows)


def _accuracy_as_json(by_sequence: dict[str, Accuracy], toolkit: str) -> dict[str, Any]:
    overall = mean_accuracy(by_sequence.values())
    return {
        "toolkit": toolkit,
        "precision": overall.precision,
        "auc": overall.auc,
        **{name: curve.tolist() for name, curve in overall._asdict().items()},
        "sequences": {name: {"precision": one.precision, "auc": one.auc} for name, one in by_sequence.items()},
    }


def _as_json(figures: dict[str, Figures], name: str) -> dict[str, Any]:
    own = figures[name]
    document = {protocol: _accuracy_as_json(scored, "got10k") for protocol, scored in own.by_protocol.items()}
    document["one-pass"]["uav123_toolkit"] = _accuracy_as_json(own.by_uav123_toolkit, "uav123")
    if own.trust:
        bins = [one._asdict() for one in own.trust.calibration]
        document["trust"] = own.trust._asdict() | {"calibration": bins, "refused_starts": own.refused_starts}
    if SCENE_CUTS in own.shares:
        shares = {figure: own.share(SCENE_CUTS, figure).value for figure in CUTS}
        document[SCENE_CUTS] = {"cuts": own.share(SCENE_CUTS, "left").count, **shares}
    if own.conditions:
        document["conditions"] = {condition: {"sequences": {}} for condition in own.conditions}

    for test in own.shares:
        entry = document["conditions"][test] if test in own.conditions else document[test]
        for figure in DELIVERY if test != SCENE_CUTS else ():
            entry[figure] = own.share(test, figure).value
            for sequence in _sequences_of(own, test):
                entry["sequences"].setdefault(sequence, {})[figure] = own.share(test, figure).of(sequence)
        if found := against_baseline(figures, name, test):
            entry["difference"] = {figure: difference._asdict() for figure, difference in found.items()}
    return document
