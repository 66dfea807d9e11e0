"""Batches that fail, where a worker process can import them."""

import os
import signal


class Unreadable:
    def __getitem__(self, number):
        raise OSError(f"picture {number} is gone")


class Killed:
    def __getitem__(self, number):
        os.kill(os.getpid(), signal.SIGKILL)
