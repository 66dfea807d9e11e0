"""One of our models, with its settings, as an entry in a comparison."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pw_siamfc_ros import tracking
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_runtimes, fingerprint
from pw_siamfc_ros.tracking import Settings, Tracker
from pw_siamfc_ros.tracking.engines import choose_engine
from pw_siamfc_ros.tracking.model_file import find_model


@dataclass(frozen=True)
class OwnModel:
    name: str
    settings: Settings

    def build(self) -> Tracker:
        return Tracker(**asdict(self.settings))

    def fingerprint(self) -> str:
        code = describe_code(*sorted(Path(tracking.__file__).parent.rglob("*.py")))
        weights = find_model(self.settings.model).read_bytes()
        return fingerprint(self.settings, choose_engine(self.settings.engine), code, describe_runtimes(), weights)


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
