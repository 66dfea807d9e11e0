"""`training_set.txt` and `testing_set.txt`: lists that split a data set's sequences, as LaSOT's do."""

from __future__ import annotations

import re
from pathlib import Path

from pw_siamfc_ros.datasets.cells import read_text
from pw_siamfc_ros.datasets.labelling import Found, Split
from pw_siamfc_ros.notices import warn

# The test list is first, so that a sequence in both is not trained on.
_LISTS: dict[Split, str] = {"test": "testing_set", "training": "training_set"}
_LEVELS = 3  # LaSOT/LaSOTBenchmark/car/car-2


def for_training(found: list[Found], path: Path) -> list[Found]:
    """Never a test sequence."""
    kept = [each for each in found if each.split != "test"]
    if not kept:
        raise ValueError(
            f"{path} holds only test sequences, by testing_set.txt or LaSOT's published split: "
            "to train on one all the same, list it in a training_set.txt above its folder, and in no testing_set.txt"
        )
    if len(kept) < len(found):
        warn(f"{path}: the test split is not trained on ({len(found) - len(kept)} of {len(found)} sequences)")
    return kept


def for_scoring(found: list[Found]) -> list[Found]:
    """Without the training split, where the test split is there too."""
    has_test = any(each.split == "test" for each in found)
    return [each for each in found if not (has_test and each.split == "training")]


def listed_split(folder: Path) -> Split | None:
    """By the nearest lists above a sequence's folder that name it."""
    for parent in folder.parents[:_LEVELS]:
        for split, stem in _LISTS.items():
            # Unlike a search of the folder, this takes no longer among ten thousand sequences.
            spellings = (stem, stem.capitalize(), stem.title(), stem.upper())
            paths = (parent / f"{spelling}.{suffix}" for spelling in spellings for suffix in ("txt", "TXT"))
            if any(path.is_file() and _names(path, folder.name) for path in paths):
                return split
    return None


def _names(path: Path, name: str) -> bool:
    """A line may also be a path, such as car/car-2."""
    return bool(re.search(rf"(^|[/\\,;\"])[ \t]*{re.escape(name)}[/\\ \t]*($|[,;\"])", read_text(path), re.I | re.M))
