"""One of our models, with its settings, as an entry in a comparison."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pw_siamfc_ros import imaging, inference, tracking
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_runtimes, fingerprint
from pw_siamfc_ros.inference.engines import choose_engine
from pw_siamfc_ros.inference.model_file import find_model
from pw_siamfc_ros.tracking import Settings, Tracker


@dataclass(frozen=True)
class OwnModel:
    name: str
    settings: Settings

    def build(self) -> Tracker:
        return Tracker(**asdict(self.settings))

    def fingerprint(self) -> str:
        folders = (Path(package.__path__[0]) for package in (imaging, inference, tracking))
        code = describe_code(*sorted(path for folder in folders for path in folder.glob("*.py")))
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
