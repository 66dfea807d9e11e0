"""The tracker's settings."""

from dataclasses import dataclass

from pw_siamfc_ros.declared import check_settings, setting


@dataclass(frozen=True)
class Settings:
    model: str = setting("default", "A shipped model's name, or the path of an exported model.")
    engine: str = setting(
        "auto",
        "What runs the model. auto takes OpenVINO on x86 where it is installed, and ONNX Runtime otherwise.",
        choices=("auto", "openvino", "onnxruntime"),
    )
    threads: int = setting(1, "Threads for the model. More shortens a large model's update.", within=(1, 64))
    window_weight: float = setting(0.232, "Trust in the predicted position. More resists look-alikes.", within=(0, 1))
    shape_penalty: float = setting(0.054, "Distrust of a change of size or shape.", within=(0, 1))
    size_rate: float = setting(0.525, "How fast the box's size follows. More is quicker and noisier.", within=(0, 1))

    def __post_init__(self) -> None:
        check_settings(self)
