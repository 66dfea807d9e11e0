# Every parameter of the tracker node, at its default. Written by scripts/update_config.
/**:
  ros__parameters:
    # A shipped model's name, or the path of an exported model.
    model: "default"

    # The same for the model that finds an object's box at a tap or a rough box.
    snap_model: "snapper"

    # What runs the model. auto takes OpenVINO on x86 where it is installed, and ONNX Runtime otherwise. [auto,
    # openvino, onnxruntime]
    engine: "auto"

    # Threads for the model. More shortens a large model's update. [1 to 64]
    threads: 1

    # Below this score, TRACKING ends. More gives fewer wrong boxes, and fewer boxes. [0 to 1]
    keep_score: 0.4

    # From this score, TRACKING may resume. More waits longer. [0 to 1]
    resume_score: 0.45

    # Time unseen before COASTING becomes LOST. [0 to 3600]
    coast_s: 1.0

    # Time unseen, with a picture, before the search ends for good. 0 for never. [0 to 86400]
    give_up_s: 30.0

    # Extra searches in a frame while the target is unseen. Each costs about one update. [0 to 16]
    searches: 2

    # The least share of recent views in the template. More follows change, and drifts sooner. [0 to 0.9]
    template_update: 0.5

    # Memory for recent frames. More lets init_target name an older frame. [0 to 4096]
    buffer_mb: 24

    # The age at which a frame leaves that memory at the latest. [0 to 120]
    buffer_s: 10.0

    # The most frames tracked from an init's frame to the present. More is surer, and delays the answer. [1 to 1000]
    catch_up_frames: 45

    # Silence after which the state is NO_IMAGE and no target is taken. Raise it for a camera slower than this. [0.05 to
    # 60]
    image_timeout_s: 1.0

    # Time without a changed pixel after which a track has NO_IMAGE. 0 never, for a noise-free simulator. [0 to 60]
    frozen_timeout_s: 0.5

    # Whether the lens's distortion has been taken out. auto tells by the topic's name, such as image_rect. [auto, raw,
    # rectified]
    image_geometry: "auto"

    # Overlay pictures a second. More takes more processor time and more of the link. [0.1 to 240]
    overlay_rate_hz: 5.0

    # A wider frame is scaled down to this for the overlay. [64 to 4096]
    overlay_width: 640

    # The overlay's JPEG quality. More takes more of the link. [1 to 100]
    overlay_quality: 70
