"""From one tracker's runs to its figures."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from pw_siamfc_ros.evaluation.accuracy.flights import Flight
from pw_siamfc_ros.evaluation.accuracy.scene_cuts import Cut, cut_shares
from pw_siamfc_ros.evaluation.accuracy.shares import Difference, Share, differences
from pw_siamfc_ros.evaluation.accuracy.trials import Outcome, Trial
from pw_siamfc_ros.evaluation.accuracy.trust import Trust, trust
from pw_siamfc_ros.evaluation.metrics import Accuracy, accuracy, delivery, mean_accuracy, uav123_accuracy
from pw_siamfc_ros.evaluation.settings import PROTOCOLS
from pw_siamfc_ros.evaluation.starts import ONE_PASS, Start, starts_of

SCENE_CUTS = "scene_cuts"


@dataclass(frozen=True)
class Figures:
    """One tracker's. Result files hold only boxes, so they give only precision and AUC."""

    by_protocol: dict[str, dict[str, Accuracy]]  # protocol, then sequence, by the got10k toolkit's rules
    by_uav123_toolkit: dict[str, Accuracy]  # one pass, by sequence
    shares: dict[str, dict[str, Share]]  # protocol, condition or SCENE_CUTS, then the figure's name
    conditions: list[str] = field(default_factory=list)
    trust: Trust | None = None
    refused_starts: int = 0

    def overall(self, protocol: str) -> Accuracy:
        return mean_accuracy(self.by_protocol[protocol].values())

    def share(self, test: str, name: str) -> Share:
        """An empty one, where it has no such figure."""
        return self.shares.get(test, {}).get(name, Share())


def protocols_in(figures: dict[str, Figures]) -> list[str]:
    """The widest first."""
    return [protocol for protocol in PROTOCOLS if any(protocol in each.by_protocol for each in figures.values())]


def conditions_in(figures: dict[str, Figures]) -> list[str]:
    return max((each.conditions for each in figures.values()), key=len)


def against_baseline(figures: dict[str, Figures], name: str, test: str) -> dict[str, Difference]:
    """The first tracker is the baseline."""
    baseline = next(iter(figures))
    shares, of_baseline = (figures[one].shares.get(test, {}) for one in (name, baseline))
    return {} if name == baseline else differences(shares, of_baseline)


def score_boxes(boxes: dict[Start, np.ndarray]) -> Figures:
    """Under each protocol that has all of its starts among them."""
    scored = {start: accuracy(of_run, start.truth) for start, of_run in boxes.items()}
    one_pass = {one.sequence: uav123_accuracy(boxes[one], one.truth) for one in boxes if one.name == ONE_PASS}
    figures = Figures({}, {sequence.name: each for sequence, each in one_pass.items()}, {})
    for protocol in reversed(PROTOCOLS):
        starts = {sequence.name: starts_of(protocol, sequence) for sequence in one_pass}
        if all(start in scored for own in starts.values() for start in own):
            means = {name: mean_accuracy(scored[start] for start in own) for name, own in starts.items()}
            figures.by_protocol[protocol] = means
            figures.shares[protocol] = {
                figure: Share({name: (getattr(mean, figure), 1) for name, mean in means.items()})
                for figure in ("precision", "auc")
            }
    return figures


def score_outcomes(outcomes: dict[Trial, Outcome]) -> Figures:
    starts = {trial: outcome for trial, outcome in outcomes.items() if isinstance(trial, Start)}
    figures = score_boxes({start: run.boxes for start, (run, _) in starts.items()})
    sequences = dict.fromkeys(start.sequence for start in starts)
    for protocol, shares in figures.shares.items():
        own = (start for sequence in sequences for start in starts_of(protocol, sequence))
        shares.update(_delivery((start.sequence.name, starts[start], 1) for start in own))

    flown = defaultdict(list)
    for trial, outcome in outcomes.items():
        if isinstance(trial, Flight):
            flown[trial.condition].append((trial.sequence.name, outcome, len(trial.lead_in)))
    figures.shares.update({condition: _delivery(of_condition) for condition, of_condition in flown.items()})
    if cuts := {trial: outcome for trial, outcome in outcomes.items() if isinstance(trial, Cut)}:
        figures.shares[SCENE_CUTS] = cut_shares(cuts)

    runs, truths = zip(*starts.values(), strict=True)
    refused = sum(run.refused for run in runs)
    return replace(figures, conditions=list(flown), trust=trust(runs, truths), refused_starts=refused)


def _delivery(runs: Iterable[tuple[str, Outcome, int]]) -> dict[str, Share]:
    """Of each sequence's name, outcome and first scored row."""
    shares: dict[str, Share] = defaultdict(Share)
    for sequence, (run, truth), first in runs:
        for name, flags in delivery(run.boxes[first:], run.tracking[first:], truth[first:]).items():
            shares[name].add(sequence, flags)
    return dict(shares)
