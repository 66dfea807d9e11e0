"""Starts the tracker node."""

from pathlib import Path

from ament_index_python import get_package_share_path
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import Parameter, ParameterValue
from launch_ros.utilities import make_namespace_absolute, prefix_namespace

from launch import LaunchContext, LaunchDescription
from pw_siamfc_ros.node.launch_arguments import was_passed
from pw_siamfc_ros.node.parameter_files import require_section

SHIPPED_PARAMS_FILE = get_package_share_path("pw_siamfc_ros") / "config" / "tracker.yaml"
ARGUMENTS = [
    ("image_topic", "camera/image_raw", "The camera's Image or CompressedImage topic."),
    ("model", "", "A shipped model's name, or a model's path. Empty takes the one in params_file."),
    ("params_file", str(SHIPPED_PARAMS_FILE), "The node's parameters."),
    ("namespace", "", "Moves the node, with all its relative topics and services."),
    ("use_sim_time", "", "true to follow /clock. Empty leaves it to params_file."),
]
INHERITED = {"use_sim_time"}  # one value for a whole system


def generate_launch_description() -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, value, text in ARGUMENTS
    ]
    # The group keeps these names from the file that includes this one.
    return LaunchDescription([GroupAction([*declarations, OpaqueFunction(function=tracker)])])


def tracker(context: LaunchContext) -> list[Node]:
    values = context.launch_configurations
    for name, default, _ in ARGUMENTS:
        if name not in INHERITED and not was_passed(name, context):
            values[name] = default

    # launch_ros would only warn of a missing file, ROS not even of a wrong one, and the aircraft would fly on defaults.
    params_file = Path(values["params_file"]).expanduser()
    if not params_file.is_file():
        raise FileNotFoundError(f"params_file {params_file} does not exist")
    namespace = make_namespace_absolute(prefix_namespace(values.get("ros_namespace"), values["namespace"]))
    require_section(params_file, prefix_namespace(namespace, "tracker"))

    parameters = [params_file]
    if params_file == SHIPPED_PARAMS_FILE:
        # Its defaults must not undo what an including file has set for all nodes.
        values["global_params"] = [str(parameters.pop()), *values.get("global_params", [])]
    for name, kind in (("model", str), ("use_sim_time", bool)):
        if values[name]:
            value = ParameterValue(LaunchConfiguration(name), value_type=kind)
            # Under the node's name and under /**: of those two, the section that a file names last wins.
            parameters += [{name: value}, Parameter(name, LaunchConfiguration(name), value_type=kind)]
    node = Node(
        package="pw_siamfc_ros",
        executable="tracker_node",
        name="tracker",
        namespace=namespace,
        parameters=parameters,
        remappings=[("camera/image_raw", values["image_topic"])],
        output="screen",
    )
    return [node]
