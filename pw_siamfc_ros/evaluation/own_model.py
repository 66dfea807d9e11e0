"""One of our models, with its settings, as an entry in a comparison."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any

from pw_siamfc_ros import imaging, inference, tracking
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_runtimes, fingerprint
from pw_siamfc_ros.inference.engines import usable_engines
from pw_siamfc_ros.inference.model_file import find_model
from pw_siamfc_ros.tracking import Settings, Tracker
from pw_siamfc_ros.tracking.tuning import Tuning

MAX_NAME_CHARACTERS = 100  # it names a folder, and a row of a table


@dataclass(frozen=True)
class OwnModel:
    name: str
    settings: Settings
    tuning: Tuning = field(default_factory=Tuning)

    def build(self) -> Tracker:
        return Tracker(tuning=self.tuning, **asdict(self.settings))

    def fingerprint(self) -> str:
        code = describe_code(*(package.__path__[0] for package in (imaging, inference, tracking)))
        engine = usable_engines(self.settings.engine)[0]
        weights = [find_model(name).read_bytes() for name in (self.settings.model, self.settings.snap_model)]
        return fingerprint(self.settings, self.tuning, engine, code, describe_runtimes(), *weights)

    def changed(self, change: str) -> OwnModel:
        """By `GROUP.NAME=VALUE` for a tuned number, or `NAME=VALUE` for a setting."""
        name, _, text = (part.strip() for part in change.partition("="))
        name, settings = name.replace("-", "_"), asdict(self.settings)
        del settings["model"]
        if not text:
            raise ValueError(f"a change is NAME=VALUE, such as motion.velocity_lag_s=0.5, not {change!r}")
        if "." in name:
            return replace(self, tuning=self.tuning.overridden({name: _parse(name, text, float)}))
        if name not in settings:
            choices = [*settings, *(f"{group}.NAME" for group in asdict(self.tuning))]
            raise ValueError(f"{name} is neither a setting nor a tuned number: choose from {', '.join(choices)}")
        value = _parse(name, text, type(getattr(Settings, name)))
        return replace(self, settings=replace(self.settings, **{name: value}))


def own_models(models: list[str], settings: Settings) -> list[OwnModel]:
    """Each is called by its file's name, or by its whole path where two files share a name."""
    short = [Path(model).stem if Path(model).is_file() else model for model in models]
    return [
        OwnModel(
            name if short.count(name) == 1 else "_".join(Path(model).parts).lstrip("/_."),
            replace(settings, model=model),
        )
        for name, model in zip(short, models, strict=True)
    ]


def with_variants(models: Iterable[OwnModel], variants: list[list[str]]) -> list[OwnModel]:
    """Each model, and after it one copy for each list of changes."""
    entries = []
    for model in models:
        entries.append(model)
        for number, changes in enumerate(variants, 1):
            name = "+".join([model.name, *changes])
            name = name if len(name) <= MAX_NAME_CHARACTERS else f"{model.name}+variant-{number}"
            entries.append(replace(reduce(OwnModel.changed, changes, model), name=name))
    return entries


def _parse(name: str, text: str, kind: type) -> Any:
    with suppress(ValueError):
        if kind is str or math.isfinite(kind(text)):
            return kind(text)
    raise ValueError(f"{name} must be one {'whole' if kind is int else 'finite'} number, not {text!r}")
