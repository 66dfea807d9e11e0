# Every parameter of the tracker node, at its default. Written by scripts/update_config.
/**:
  ros__parameters:
    # A shipped model's name, or the path of an exported model.
    model: "default"

    # What runs the model. auto takes OpenVINO on x86 where it is installed, and ONNX Runtime otherwise. [auto,
    # openvino, onnxruntime]
    engine: "auto"

    # Threads for the model. More shortens a large model's update. [1 to 64]
    threads: 1

    # Trust in the predicted position. More resists look-alikes. [0 to 1]
    window_weight: 0.232

    # Distrust of a change of size or shape. [0 to 1]
    shape_penalty: 0.054

    # How fast the box's size follows. More is quicker and noisier. [0 to 1]
    size_rate: 0.525

    # Memory for recent frames. More lets init_target name an older frame. [0 to 4096]
    buffer_mb: 40

    # The age at which a frame leaves that memory at the latest. [0 to 120]
    buffer_s: 10.0

    # The most frames tracked from an init's frame to the present. More is surer, and delays the answer. [1 to 1000]
    catch_up_frames: 45

    # Silence after which the state is NO_IMAGE. Raise it for a camera slower than this. [0.05 to 60]
    image_timeout_s: 1.0

    # Overlay pictures a second. More takes more processor time and more of the link. [0.1 to 240]
    overlay_rate_hz: 5.0

    # A wider frame is scaled down to this for the overlay. [64 to 4096]
    overlay_width: 640

    # The overlay's JPEG quality. More takes more of the link. [1 to 100]
    overlay_quality: 70
