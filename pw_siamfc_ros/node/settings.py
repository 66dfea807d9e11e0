"""The nodes' own settings. The tracker node also has every setting of the tracker."""

from dataclasses import dataclass

from pw_siamfc_ros.schema import Checked, setting

START_UP_ONLY = ("model", "snap_model", "engine", "threads", "image_geometry")


@dataclass(frozen=True)
class NodeSettings(Checked):
    buffer_mb: int = setting(
        24, "Memory for recent frames. More lets init_target name an older frame.", within=(0, 4096)
    )
    buffer_s: float = setting(10.0, "The age at which a frame leaves that memory at the latest.", within=(0, 120))
    catch_up_frames: int = setting(
        45,
        "The most frames tracked from an init's frame to the present. More is surer, and delays the answer.",
        within=(1, 1000),
    )
    image_timeout_s: float = setting(
        1.0,
        "Silence after which the state is NO_IMAGE and no target is taken. Raise it for a camera slower than this.",
        within=(0.05, 60),
    )
    frozen_timeout_s: float = setting(
        0.5,
        "Time without a changed pixel after which a track has NO_IMAGE. 0 never, for a noise-free simulator.",
        within=(0, 60),
    )
    image_geometry: str = setting(
        "auto",
        "Whether the lens's distortion has been taken out. auto tells by the topic's name, such as image_rect.",
        choices=("auto", "raw", "rectified"),
    )
    overlay_rate_hz: float = setting(
        5.0, "Overlay pictures a second. More takes more processor time and more of the link.", within=(0.1, 240)
    )
    overlay_width: int = setting(640, "A wider frame is scaled down to this for the overlay.", within=(64, 4096))
    overlay_quality: int = setting(70, "The overlay's JPEG quality. More takes more of the link.", within=(1, 100))


@dataclass(frozen=True)
class PlayerSettings(Checked):
    video: str = setting("", "The video file or image folder to play.")
    rate_hz: float = setting(0.0, "Frames a second. 0 takes each frame's own time, or 30 for images.", within=(0, 1000))
    loop: bool = setting(False, "Start again at the end, instead of exiting.")
    paused: bool = setting(False, "Repeat the frame on show, so that a target can be given. May change while playing.")
    frame_id: str = setting("camera_optical_frame", "The frame_id of the images.")
