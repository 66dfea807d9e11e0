"""The sequences that a command does without, and why."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from pw_siamfc_ros.datasets.labelling import Found
from pw_siamfc_ros.datasets.sequence import Sequence
from pw_siamfc_ros.notices import warn

Named = TypeVar("Named", Found, Sequence)


class LeftOut:
    def __init__(self) -> None:
        self.reasons: dict[str, str] = {}

    def sift(
        self, candidates: Iterable[Named], use: Callable[[Named], Sequence], *faults: type[Exception]
    ) -> Iterator[Sequence]:
        """Those that `use` takes without one of `faults`. The others are named, and none at all is an error."""
        unannounced: list[tuple[str, str]] = []
        any_sound = False
        for each in candidates:
            try:
                sequence, any_sound = use(each), True
            except faults as fault:
                missing = isinstance(fault, FileNotFoundError) and fault.filename
                self.reasons[each.name] = f"{missing} does not exist" if missing else str(fault)
                unannounced.append((each.name, self.reasons[each.name]))
                sequence = None
            # Until one is sound, the error below may yet say it all in one line.
            while any_sound and unannounced:
                warn("{} is left out: {}".format(*unannounced.pop(0)))
            if sequence is not None:
                yield sequence
        if unannounced:
            count, first = len(unannounced), unannounced[0][1]
            raise ValueError(f"none of the {count} sequences is usable; the first: {first}" if count > 1 else first)
