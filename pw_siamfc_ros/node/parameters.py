"""ROS parameters made from a dataclass of settings."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from dataclasses import Field, fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.exceptions import InvalidParameterValueException
from rclpy.node import Node
from rclpy.parameter import Parameter

from pw_siamfc_ros.node.parameter_files import check_files


class Parameters:
    """Declares a parameter for each field of `kinds`. `parameters[kind]` holds their present values.

    A bad value raises ValueError at start-up, and is refused later.
    """

    def __init__(
        self,
        node: Node,
        kinds: Collection[type],
        read_only: Collection[str],
        on_change: Callable[[], None] | None = None,
    ) -> None:
        _check_command_line(node, {field.name for kind in kinds for field in fields(kind)})
        self._settings = {
            kind: kind(**{field.name: _declare(node, field, field.name in read_only) for field in fields(kind)})
            for kind in kinds
        }
        self._on_change = on_change
        node.add_on_set_parameters_callback(self._set)
        # rclpy passes over a misspelt name in silence, and has no public list of what it was given.
        if unknown := [name for name in node._parameter_overrides if not node.has_parameter(name)]:
            node.get_logger().warning(f"Ignoring unknown parameters: {', '.join(unknown)}")

    def __getitem__(self, kind: type) -> Any:
        return self._settings[kind]

    def _set(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            self._settings = {
                kind: replace(settings, **{new.name: new.value for new in parameters if hasattr(settings, new.name)})
                for kind, settings in self._settings.items()
            }
        except ValueError as error:
            return SetParametersResult(successful=False, reason=str(error))
        if self._on_change:
            self._on_change()
        return SetParametersResult(successful=True)


def _check_command_line(node: Node, declared: Collection[str]) -> None:
    for flag, word in pairwise(sys.argv):
        name, is_rule, _ = word.partition(":=")
        if is_rule and name in declared and flag not in ("-p", "--param", "-r", "--remap"):
            raise ValueError(f"ROS reads {word} as a topic's new name: write --ros-args -p {word}")
    files = [Path(word) for flag, word in pairwise(sys.argv) if flag == "--params-file"]
    for warning in check_files(files, node.get_fully_qualified_name(), declared):
        node.get_logger().warning(warning)


def _declare(node: Node, field: Field, read_only: bool) -> Any:
    # The settings check types themselves, and take 1 for 1.0, which ROS would refuse.
    descriptor = ParameterDescriptor(
        description=field.metadata["description"], read_only=read_only, dynamic_typing=True
    )
    if within := field.metadata["within"]:
        if isinstance(field.default, float):
            descriptor.floating_point_range = [
                FloatingPointRange(from_value=float(within[0]), to_value=float(within[1]))
            ]
        else:
            descriptor.integer_range = [IntegerRange(from_value=within[0], to_value=within[1])]
    if choices := field.metadata["choices"]:
        descriptor.additional_constraints = f"One of {', '.join(choices)}"
    try:
        return node.declare_parameter(field.name, field.default, descriptor).value
    except InvalidParameterValueException as error:
        raise ValueError(f"{field.name} must be from {within[0]} to {within[1]}: {error.args[0]}") from None
