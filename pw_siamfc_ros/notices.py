"""Tells the user of something that does not stop the work."""

from __future__ import annotations

import sys

from tqdm import tqdm


def warn(message: str) -> None:
    """One line on standard error, above any progress bar."""
    tqdm.write(f"warning: {' '.join(message.splitlines())}", file=sys.stderr)
