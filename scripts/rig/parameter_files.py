"""The files that are made from the settings' declarations."""

from __future__ import annotations

import json
from dataclasses import Field, fields
from pathlib import Path
from textwrap import fill

from pw_siamfc_ros.node.settings import START_UP_ONLY, NodeSettings, PlayerSettings
from pw_siamfc_ros.tracking import Settings

ROOT = Path(__file__).parents[2]
PAGE = """\
# Parameters

<!-- Written by scripts/update_config from the settings' declarations. -->

Copy [`config/tracker.yaml`](../config/tracker.yaml), edit it, and launch with `params_file:=YOUR_COPY`. A bad value
stops start-up with its range. All but {fixed} can change in flight, and a bad change is refused:

```bash
ros2 param set /tracker overlay_rate_hz 10
```

## Tracking

`Tracker(...)` takes the same names.

{tracking}

## The tracker node

{node}

## The player node

{player}
"""


def allowed(field: Field) -> str:
    within = field.metadata["within"]
    return f"{within[0]} to {within[1]}" if within else ", ".join(field.metadata["choices"])


def literal(field: Field) -> str:
    # YAML reads 1e-05 as text, but 1.0e-05 as a number.
    text = json.dumps(field.default)
    return text.replace("e", ".0e") if isinstance(field.default, float) and "." not in text else text


def yaml_entry(field: Field) -> str:
    comment = field.metadata["description"] + (f" [{allowed(field)}]" if allowed(field) else "")
    return (
        fill(comment, 120, initial_indent="    # ", subsequent_indent="    # ")
        + f"\n    {field.name}: {literal(field)}\n"
    )


def table(kind: type) -> str:
    rows = [
        f"| `{each.name}` | `{literal(each)}` | {allowed(each)} | {each.metadata['description']} |"
        for each in fields(kind)
    ]
    return "\n".join(["| Name | Default | Allowed | Meaning |", "|---|---|---|---|", *rows])


def parameter_files() -> dict[Path, str]:
    entries = "\n".join(yaml_entry(field) for kind in (Settings, NodeSettings) for field in fields(kind))
    heading = "# Every parameter of the tracker node, at its default. Written by scripts/update_config.\n"
    fixed = ", ".join(f"`{name}`" for name in START_UP_ONLY)
    page = PAGE.format(fixed=fixed, tracking=table(Settings), node=table(NodeSettings), player=table(PlayerSettings))
    return {
        ROOT / "config/tracker.yaml": f"{heading}/**:\n  ros__parameters:\n{entries}",
        ROOT / "docs/parameters.md": page,
    }


if __name__ == "__main__":
    for path, text in parameter_files().items():
        path.write_text(text)
