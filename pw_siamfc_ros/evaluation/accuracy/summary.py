"""The tables that the terminal shows, and that report.md opens with."""

from __future__ import annotations

from collections.abc import Iterable

from pw_siamfc_ros.evaluation.accuracy.figures import SCENE_CUTS, Figures, against_baseline, conditions_in, protocols_in
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import LEAVE_WITHIN_FRAMES
from pw_siamfc_ros.evaluation.accuracy.shares import CONFIDENCE, MIN_SEQUENCES, Difference
from pw_siamfc_ros.evaluation.metrics import DELIVERED_OVERLAP, TOOLKITS, WRONG_OVERLAP, mean_accuracy
from pw_siamfc_ros.evaluation.tables import markdown_table, pair, percent

Table = tuple[list[str], list[list[str]]]

DELIVERY = {"delivered": "Delivered", "wrong": "Wrong"}
ACCURACY = {"precision": "Precision", "auc": "AUC"}
CUTS = {
    "left": f"Left in {LEAVE_WITHIN_FRAMES} frames",
    "returned": "Back in 1 s",
    "returned_paused": "Back in 1 s, paused",
}
DEFINITIONS = (
    f"Delivered: of frames with a visible target, those TRACKING with an overlap of {DELIVERED_OVERLAP} or more.\n"
    f"Wrong: of all frames, those TRACKING with an overlap under {WRONG_OVERLAP}, or with no target.\n"
    f"Precision and AUC follow the got10k toolkit: {TOOLKITS['got10k']}."
)
INTERVALS = (
    f"In brackets is the {CONFIDENCE:.0%} interval of a paired bootstrap over sequences, if there are {MIN_SEQUENCES} "
    "or more.\nA difference whose interval holds 0 cannot be told from chance."
)


def summary(figures: dict[str, Figures], left_out: dict[str, str]) -> str:
    protocols, conditions, versus = protocols_in(figures), conditions_in(figures), "against the first tracker, points"
    by_uav123 = {name: mean_accuracy(each.by_uav123_toolkit.values()) for name, each in figures.items()}
    uav123_rows = [[name, pair(scored.precision, scored.auc)] for name, scored in by_uav123.items()]
    parts = [
        section(f"Headline, {protocols[0]}, %", _headline(figures, protocols[0]), DEFINITIONS),
        section(f"Protocols {versus}", _differences(figures, protocols, DELIVERY | ACCURACY), INTERVALS),
        section("Flight conditions: delivered / wrong, %", _conditions(figures)),
        section(f"Flight conditions {versus}", _differences(figures, conditions, DELIVERY)),
        section("Accuracy, %", _accuracy(figures)),
        section(
            "Accuracy by UAV123's toolkit, %",
            (["Tracker", "one-pass: precision / AUC"], uav123_rows),
            f"These follow the MATLAB toolkit of UAV123's authors: {TOOLKITS['uav123']}.",
        ),
        section("Trust, %", _trust(figures)),
        section("Scene cuts, %", _cuts(figures)),
        section(f"Scene cuts {versus}", _differences(figures, [SCENE_CUTS], CUTS)),
        section("Left out of every figure", (["Sequence", "Fault"], [list(row) for row in left_out.items()])),
    ]
    return "\n\n".join(filter(None, parts))


def section(title: str, table: Table, *notes: str) -> str:
    """Nothing, for a table without rows."""
    return "\n\n".join([f"## {title}", markdown_table(*table), *notes]) if table[1] else ""


def _values(figures: Figures, test: str, names: Iterable[str]) -> list[float | None]:
    return [figures.share(test, name).value for name in names]


def _headline(figures: dict[str, Figures], protocol: str) -> Table:
    titles = DELIVERY | ACCURACY
    return ["Tracker", *titles.values()], [
        [name, *map(percent, _values(each, protocol, titles))]
        for name, each in figures.items()
        if protocol in each.by_protocol
    ]


def _differences(figures: dict[str, Figures], tests: list[str], titles: dict[str, str]) -> Table:
    return ["Test", "Tracker", *titles.values()], [
        [test, name, *(_interval(found[figure]) if figure in found else "" for figure in titles)]
        for test in tests
        for name in figures
        if (found := against_baseline(figures, name, test))
    ]


def _interval(difference: Difference) -> str:
    value, low, high = (None if end is None else f"{100 * end:+.1f}" for end in difference)
    return f"{value} ({low} to {high})" if low else str(value)


def _conditions(figures: dict[str, Figures]) -> Table:
    flown = {name: each for name, each in figures.items() if each.conditions}
    return ["Condition", *flown], [
        [condition, *(pair(*_values(each, condition, DELIVERY)) for each in flown.values())]
        for condition in conditions_in(figures)
    ]


def _accuracy(figures: dict[str, Figures]) -> Table:
    kinds = {"precision / AUC": ACCURACY, "delivered / wrong": DELIVERY}
    columns = {f"{protocol}: {kind}": (protocol, kinds[kind]) for kind in kinds for protocol in protocols_in(figures)}
    return ["Tracker", *columns], [
        [name, *(pair(*_values(each, *column)) for column in columns.values())] for name, each in figures.items()
    ]


def _trust(figures: dict[str, Figures]) -> Table:
    shares = ["Wrong while TRACKING", "TRACKING while visible", "Calibration error"]
    return ["Tracker", *shares, "Starts refused (count)"], [
        [name, *map(percent, each.trust[:3]), str(each.refused_starts)] for name, each in figures.items() if each.trust
    ]


def _cuts(figures: dict[str, Figures]) -> Table:
    return ["Tracker", "Cuts (count)", *CUTS.values()], [
        [name, str(each.share(SCENE_CUTS, "left").count), *map(percent, _values(each, SCENE_CUTS, CUTS))]
        for name, each in figures.items()
        if SCENE_CUTS in each.shares
    ]
