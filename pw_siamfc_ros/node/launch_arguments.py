"""Tells the launch arguments that were meant for a launch file from their namesakes in the files that include it."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator

from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_context import LaunchContext
from launch.launch_description_entity import LaunchDescriptionEntity
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions


def was_passed(name: str, context: LaunchContext) -> bool:
    """By the include that is running, or from further out through files that have no argument of that name.

    Call it from an OpaqueFunction. The command line is the outermost include.
    """
    includes = _running_includes()
    for depth, include in enumerate(includes):
        if depth and name in _declared(include.launch_description_source.get_launch_description(context).entities):
            return False
        passed = (normalize_to_list_of_substitutions(key) for key, _ in include.launch_arguments)
        if any(perform_substitutions(context, key) == name for key in passed):
            return True
    return not includes


def _running_includes() -> list[IncludeLaunchDescription]:
    """Innermost first. launch keeps all files' arguments in one table: only its call stack says whose they are."""
    visited = (frame.frame.f_locals.get("entity") for frame in inspect.stack(context=0))
    return [entity for entity in visited if isinstance(entity, IncludeLaunchDescription)]


def _declared(entities: Iterable[LaunchDescriptionEntity]) -> Iterator[str]:
    for entity in entities:
        if isinstance(entity, DeclareLaunchArgument):
            yield entity.name
        elif not isinstance(entity, IncludeLaunchDescription):
            yield from _declared(entity.describe_sub_entities())
