"""Finds the sections of a parameter file that ROS would pass over in silence, leaving the node on its defaults."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml


class Section(NamedTuple):
    file: Path
    pattern: str  # of node names, with a leading slash
    parameters: frozenset[str]

    def applies_to(self, node_name: str) -> bool:
        """rclpy's rule: `/*` is one part of a name, and `/**` any number."""
        return bool(re.fullmatch(re.escape(self.pattern).replace(r"/\*", r"(/\w+)").replace(r"\*", "*"), node_name))

    def lacks_namespace_of(self, node_name: str) -> bool:
        return node_name != self.pattern and node_name.endswith(self.pattern)

    def seems_meant_for(self, node_name: str, declared: Collection[str]) -> bool:
        is_namesake = self.pattern.rpartition("/")[2] == node_name.rpartition("/")[2]
        return is_namesake or 2 * len(self.parameters.intersection(declared)) > len(self.parameters)


def require_section(file: Path, node_name: str) -> None:
    """For a file that was given to this node alone."""
    sections = read_sections(file)
    if not any(section.applies_to(node_name) for section in sections):
        raise ValueError(_explain(file, sections, node_name))


def check_files(files: Sequence[Path], node_name: str, declared: Collection[str]) -> list[str]:
    """For files that other nodes may share. Raises where settings are surely lost, and returns warnings in doubt."""
    files = [file for file in files if file.is_file()]  # ROS has emptied a pipe
    sections = [section for file in files for section in read_sections(file)]
    applied = [section for section in sections if section.applies_to(node_name)]
    files_in_use = {
        section.file
        for section in applied
        if section.parameters.intersection(declared) or section.seems_meant_for(node_name, declared)
    }
    warnings = []
    for section in sections:
        if section.applies_to(node_name):
            continue
        message = _explain(section.file, [section], node_name)
        if section.lacks_namespace_of(node_name):
            if section.file not in files_in_use:
                raise ValueError(message)
            warnings.append(message)
        elif not files_in_use and section.seems_meant_for(node_name, declared):
            raise ValueError(message)
    if not applied:
        warnings += [_explain(file, [each for each in sections if each.file == file], node_name) for file in files]
    return warnings


def read_sections(file: Path) -> list[Section]:
    try:
        # By libyaml, as in ROS. Composed and not loaded, because ROS merges a repeated key, where a dict keeps one.
        with file.open("rb") as stream:
            documents = list(yaml.compose_all(stream, yaml.CSafeLoader))
        return [section for document in documents for section in _sections(file, document, "")]
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from None


def _sections(file: Path, node: yaml.Node, pattern: str) -> Iterator[Section]:
    for key, value in _entries(node):
        if key != "ros__parameters":
            yield from _sections(file, value, f"{pattern.rstrip('/')}/{key.lstrip('/')}")
        elif pattern:
            yield Section(file, pattern, frozenset(name for name, _ in _entries(value)) - {"use_sim_time"})


def _entries(node: yaml.Node) -> list[tuple[str, yaml.Node]]:
    return [(str(key.value), value) for key, value in node.value] if isinstance(node, yaml.MappingNode) else []


def _explain(file: Path, sections: Sequence[Section], node_name: str) -> str:
    any_namespace = f"/**/{node_name.rpartition('/')[2]}"
    if not sections:
        return f"{file} has no section for {node_name}: put the values under '{any_namespace}:' and 'ros__parameters:'"
    patterns = ", ".join(dict.fromkeys(section.pattern for section in sections))
    return (
        f"what {file} sets for {patterns} does not reach this node, {node_name}: "
        f"name the section '{node_name}:', or '{any_namespace}:' for any namespace"
    )
