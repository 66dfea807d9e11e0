"""Settings declared once, with range and trade-off. Parameters, options and the docs' tables are made from them."""

from __future__ import annotations

from dataclasses import field, fields
from typing import Any


def setting(
    default: Any, description: str, *, within: tuple[float, float] | None = None, choices: tuple[str, ...] = ()
) -> Any:
    """A dataclass field whose type is its default's. `within` includes both ends."""
    return field(default=default, metadata={"description": description, "within": within, "choices": choices})


class Checked:
    """For a dataclass of settings, which then raises ValueError, with the allowed values, for its first bad one."""

    def __post_init__(self: Any) -> None:
        for entry in fields(self):
            name, value, kind = entry.name, getattr(self, entry.name), type(entry.default)
            within, choices = entry.metadata["within"], entry.metadata["choices"]
            if not isinstance(value, (int, float) if kind is float else kind):
                raise ValueError(f"{name} must be of type {kind.__name__}, not {value!r}")
            if within and not within[0] <= value <= within[1]:
                raise ValueError(f"{name} must be from {within[0]} to {within[1]}, not {value}")
            if choices and value not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
