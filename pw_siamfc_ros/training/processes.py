"""This process's place among those that `torchrun` started, and its device."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import distributed

from pw_siamfc_ros.allocator import keep_freed_memory


class Process(NamedTuple):
    rank: int
    world_size: int
    device: torch.device

    def mixed_precision(self) -> torch.autocast:
        """bfloat16 where the hardware has it; emulated, it is slower than float."""
        on_gpu = self.device.type == "cuda"
        native = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=native)


@contextmanager
def join_processes(device: str) -> Iterator[Process]:
    if device == "cuda" and not torch.cuda.is_available():
        raise ValueError("device is cuda, but torch finds no GPU")
    if device != "cpu" and torch.cuda.is_available():
        chosen = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(chosen)
    else:
        chosen = torch.device("cpu")
        keep_freed_memory(2**31 - 1)
    if not distributed.is_torchelastic_launched():
        yield Process(0, 1, chosen)
        return
    distributed.init_process_group("nccl" if chosen.type == "cuda" else "gloo")
    try:
        yield Process(distributed.get_rank(), distributed.get_world_size(), chosen)
    finally:
        distributed.destroy_process_group()
