"""A network on disk: safetensors that carry their architecture, a format version, and how they were made."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from pw_siamfc_ros.files import write_atomically
from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.siamese import Network

FORMAT_VERSION = 1
_METADATA_KEY = "pw_siamfc"
_TRAINER_PREFIX = "trainer/"


@dataclass
class Checkpoint:
    network: Network
    history: list[dict[str, Any]] = field(default_factory=list)  # one entry for each step that made it
    trainer_state: dict[str, Tensor] = field(default_factory=dict)  # only while its training is unfinished

    def fingerprint(self) -> str:
        """Equal for equal networks."""
        weights = {name: tensor.cpu().contiguous() for name, tensor in self.network.state_dict().items()}
        return hashlib.sha256(repr(self.network.architecture).encode() + save(weights)).hexdigest()[:16]


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    tensors = checkpoint.network.state_dict() | {_TRAINER_PREFIX + k: v for k, v in checkpoint.trainer_state.items()}
    description = {
        "format_version": FORMAT_VERSION,
        "architecture": asdict(checkpoint.network.architecture),
        "history": checkpoint.history,
    }
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, save(tensors, {_METADATA_KEY: json.dumps(description)}))


def load_checkpoint(path: Path | str) -> Checkpoint:
    """Also takes a network's bare weights, whose architecture shows in their shapes."""
    if not Path(path).is_file():
        raise FileNotFoundError(f"the checkpoint {path} is not a file")
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except SafetensorError as error:
        raise ValueError(f"{path} is not a safetensors checkpoint, or is cut short: {error}") from error
    trainer_state = {
        name.removeprefix(_TRAINER_PREFIX): tensors.pop(name)
        for name in list(tensors)
        if name.startswith(_TRAINER_PREFIX)
    }
    try:
        if _METADATA_KEY in metadata:
            description = json.loads(metadata[_METADATA_KEY])
            if description["format_version"] > FORMAT_VERSION:
                raise ValueError(f"it has format {description['format_version']}: upgrade to read it")
            architecture, history = Architecture(**description["architecture"]), list(map(dict, description["history"]))
        else:
            architecture, history = _architecture_of(tensors), [{"step": "weights", "file": Path(path).name}]
        network = Network(architecture.searching(architecture.search_size))
        network.load_state_dict(tensors)
    except (KeyError, TypeError, RuntimeError) as error:
        raise ValueError(f"{path} does not hold a PW-SiamFC++ network") from error
    except ValueError as error:
        raise ValueError(f"{path} cannot be opened: {error}") from error
    return Checkpoint(network.eval(), history, trainer_state)


def _architecture_of(tensors: dict[str, Tensor]) -> Architecture:
    full = Architecture.full("mobilenet" if "blocks.stem.conv.weight" in tensors else "alexnet")
    widths = {name: len(tensors[f"blocks.{name}.conv.weight"]) for name in full.widths}
    return replace(full, widths=widths, weighted=any(".weighting." in name for name in tensors))
