import multiprocessing
import os
import signal

import pytest

from pw_siamfc_ros.training.loading import load_batches

# Only a forked worker knows the classes below.
pytestmark = pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers are not forked")


class Unreadable:
    def __getitem__(self, number):
        raise OSError(f"picture {number} is gone")


class Killed:
    def __getitem__(self, number):
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(
    ("pairs", "message"), [(Unreadable(), "^picture 3 is gone$"), (Killed(), "^a worker was killed")]
)
def test_a_workers_end_is_one_plain_line(pairs, message):
    with (
        pytest.raises((ValueError, OSError), match=message),
        load_batches(pairs, range(3, 5), 1, pin_memory=False) as batches,
    ):
        next(batches)
