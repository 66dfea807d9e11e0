import pytest

from failing_pairs import Killed, Unreadable
from pw_siamfc_ros.training.loading import load_batches


@pytest.mark.parametrize(
    ("pairs", "message"), [(Unreadable(), "^picture 3 is gone$"), (Killed(), "^a worker was killed")]
)
def test_a_workers_end_is_one_plain_line(pairs, message):
    with (
        pytest.raises((ValueError, OSError), match=message),
        load_batches(pairs, range(3, 5), 1, pin_memory=False) as batches,
    ):
        next(batches)
