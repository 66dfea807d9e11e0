"""The other trackers that can run beside ours."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pw_siamfc_ros.evaluation.baselines import nanotrack, opencv_peer
from pw_siamfc_ros.evaluation.fingerprints import describe_code, describe_runtimes, fingerprint
from pw_siamfc_ros.evaluation.runs import AnyTracker
from pw_siamfc_ros.inference import engines

NANOTRACKS = {
    "nanotrack-v2": (nanotrack.V2, "onnxruntime"),
    "nanotrack-v2-openvino": (nanotrack.V2, "openvino"),
    "nanotrack-v3": (nanotrack.V3, "onnxruntime"),
    "nanotrack-v3-openvino": (nanotrack.V3, "openvino"),
}
# The class in cv2, and the file for each of its parameters.
OPENCV_TRACKERS: dict[str, tuple[str, dict[str, str]]] = {
    "kcf": ("TrackerKCF", {}),
    "csrt": ("TrackerCSRT", {}),
    "opencv-nano": ("TrackerNano", dict(zip(("backbone", "neckhead"), nanotrack.V2.files, strict=True))),
    "opencv-vit": ("TrackerVit", {"net": "object_tracking_vittrack_2023sep.onnx"}),
}
PEER_NAMES = (*OPENCV_TRACKERS, *NANOTRACKS)


@dataclass(frozen=True)
class Peer:
    name: str
    folder: Path | None = None  # holds the model files

    def __post_init__(self) -> None:
        if self.name not in PEER_NAMES:
            raise ValueError(f"a peer must be one of {', '.join(PEER_NAMES)}, not {self.name!r}")

    def build(self) -> AnyTracker:
        if self.name in NANOTRACKS:
            version, engine = NANOTRACKS[self.name]
            return nanotrack.NanoTrack(version, self._files()[0].parent, engine)
        kind, parameters = OPENCV_TRACKERS[self.name]
        return opencv_peer.OpenCvPeer(kind, **dict(zip(parameters, map(str, self._files()), strict=True)))

    def fingerprint(self) -> str:
        weights = [path.read_bytes() for path in self._files()]
        if self.name in NANOTRACKS:
            code = describe_code(nanotrack.__file__, engines.__file__)
            return fingerprint(NANOTRACKS[self.name], code, describe_runtimes(), *weights)
        return fingerprint(OPENCV_TRACKERS[self.name], describe_code(opencv_peer.__file__), *weights)

    def _files(self) -> list[Path]:
        names = NANOTRACKS[self.name][0].files if self.name in NANOTRACKS else OPENCV_TRACKERS[self.name][1].values()
        paths = [(self.folder or Path()) / name for name in names]
        if missing := [str(path) for path in paths if not path.is_file()]:
            raise FileNotFoundError(f"{self.name} needs {' and '.join(missing)}: name their folder with --peer-models")
        return paths
