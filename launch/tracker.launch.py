"""Starts the tracker node."""

from pathlib import Path

from ament_index_python import get_package_share_path
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription


def generate_launch_description() -> LaunchDescription:
    shipped = str(get_package_share_path("pw_siamfc_ros") / "config" / "tracker.yaml")
    arguments = [
        ("image_topic", "camera/image_raw", "The camera's Image or CompressedImage topic."),
        ("model", "", "A shipped model's name, or a model's path. Empty takes the one in params_file."),
        ("params_file", shipped, "The node's parameters."),
        ("namespace", "", "Moves the node, with all its relative topics and services."),
        ("use_sim_time", "", "true to follow /clock. Empty leaves it to params_file."),
    ]
    declarations = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, value, text in arguments
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=tracker)])


def tracker(context: LaunchContext) -> list[Node]:
    overrides = {
        name: ParameterValue(LaunchConfiguration(name), value_type=kind)
        for name, kind in (("model", str), ("use_sim_time", bool))
        if context.launch_configurations[name]
    }
    # launch_ros would only warn, and the aircraft would fly on defaults.
    params_file = Path(context.launch_configurations["params_file"]).expanduser()
    if not params_file.is_file():
        raise FileNotFoundError(f"params_file {params_file} does not exist")
    node = Node(
        package="pw_siamfc_ros",
        executable="tracker_node",
        name="tracker",
        namespace=LaunchConfiguration("namespace"),
        parameters=[params_file, overrides] if overrides else [params_file],
        remappings=[("camera/image_raw", LaunchConfiguration("image_topic"))],
        output="screen",
    )
    return [node]
