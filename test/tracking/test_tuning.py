import inspect
import math
from dataclasses import asdict
from pathlib import Path

import pytest

from pw_siamfc_ros.tracking import tuning
from pw_siamfc_ros.tracking.tuning import Tuning


def test_an_override_changes_only_what_it_names():
    expected = asdict(Tuning())
    expected["motion"] |= {"velocity_lag_s": 0.5, "distance_cost": 0}
    expected["candidates"]["most"] = 2
    changed = Tuning().overridden({"motion.velocity_lag_s": 0.5, "motion.distance_cost": 0, "candidates.most": 2.0})
    assert asdict(changed) == expected
    assert isinstance(changed.candidates.most, int)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("speed.lag_s", 1, "choose from camera, motion"),
        ("colour.lag", 1, "choose from even_similarity"),
        ("colour.lag_s", 0, "cannot be 0"),
        ("colour.lag_s", math.nan, "cannot be nan"),
        ("motion.distance_cost", -1, "cannot be -1"),
        ("candidates.most", 1.5, "cannot be 1.5"),
        ("candidates.most", math.inf, "cannot be inf"),
    ],
)
def test_a_bad_override_says_what_is_allowed(path, value, cause):
    with pytest.raises(ValueError, match=cause):
        Tuning().overridden({path: value})


def test_every_number_has_a_reason_and_a_reader():
    declared = inspect.getsource(tuning).splitlines()
    files = Path(tuning.__file__).parents[1].glob("*ing/*.py")
    readers = "".join(path.read_text() for path in files if path.stem != "tuning")
    for name in {name for group in asdict(Tuning()).values() for name in group}:
        assert all("  # " in line for line in declared if line.startswith(f"    {name}: ")), name
        assert f".{name}" in readers, name
