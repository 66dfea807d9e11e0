"""The tracker's settings."""

from dataclasses import dataclass

from pw_siamfc_ros.schema import Checked, setting


@dataclass(frozen=True)
class Settings(Checked):
    model: str = setting("default", "A shipped model's name, or the path of an exported model.")
    snap_model: str = setting("snapper", "The same for the model that finds an object's box at a tap or a rough box.")
    engine: str = setting(
        "auto",
        "What runs the model. auto takes OpenVINO on x86 where it is installed, and ONNX Runtime otherwise.",
        choices=("auto", "openvino", "onnxruntime"),
    )
    threads: int = setting(1, "Threads for the model. More shortens a large model's update.", within=(1, 64))
    keep_score: float = setting(
        0.4, "Below this score, TRACKING ends. More gives fewer wrong boxes, and fewer boxes.", within=(0, 1)
    )
    resume_score: float = setting(0.45, "From this score, TRACKING may resume. More waits longer.", within=(0, 1))
    coast_s: float = setting(1.0, "Time unseen before COASTING becomes LOST.", within=(0, 3600))
    give_up_s: float = setting(
        30.0, "Time unseen, with a picture, before the search ends for good. 0 for never.", within=(0, 86400)
    )
    searches: int = setting(
        2, "Extra searches in a frame while the target is unseen. Each costs about one update.", within=(0, 16)
    )
    template_update: float = setting(
        0.5, "The least share of recent views in the template. More follows change, and drifts sooner.", within=(0, 0.9)
    )
