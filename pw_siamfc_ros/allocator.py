"""Tunes the C library's allocator."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8  # from glibc's malloc.h


def keep_freed_memory(most_bytes: int = 256 << 20) -> None:
    """By default glibc hands large blocks back to the kernel, and faulting them in again costs more than the work."""
    if sys.platform == "linux":
        # One arena, so that what one thread has freed serves the others.
        for option, value in ((_M_MMAP_MAX, 0), (_M_TRIM_THRESHOLD, most_bytes), (_M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)
