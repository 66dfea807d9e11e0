import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch

from format_1 import EXPECTED, FILES, crops, names
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.network.checkpoint import load_checkpoint, save_checkpoint
from pw_siamfc_ros.network.siamese import normalise

UNFINISHED = names("-unfinished.safetensors")


@torch.no_grad()
def diagonal(network):
    """Both logits and the four log sides, of the cells from the top left to the bottom right."""
    inputs = (normalise(torch.from_numpy(crop)) for crop in crops(network.architecture.geometry))
    return torch.cat(network(*inputs), 1)[0].diagonal(0, 1, 2).numpy()


def resume(name, output):
    """The command that was interrupted."""
    start = FILES / name.replace("unfinished", "pruned")
    budget = ["--steps", "40", "--batch", "8", "--rate", "0.02", "--report-steps", "18", "--device", "cpu"]
    assert main(["train", str(start), "--data", str(FILES / "scene.zip"), *budget, "-o", str(output)]) == 0
    return load_checkpoint(output)


@pytest.mark.parametrize("name", names(".safetensors"))
def test_it_opens_whole_and_answers_as_it_did(name):
    checkpoint, expected = load_checkpoint(FILES / name), EXPECTED[name]
    architecture = checkpoint.network.architecture
    assert expected["architecture"].items() <= asdict(architecture).items()
    assert expected["geometry"].items() <= asdict(architecture.geometry).items()
    assert checkpoint.history == expected["history"]
    assert len(checkpoint.trainer_state) == expected["trainer_tensors"]
    # A run knows its start by this, so another fingerprint would refuse to resume.
    assert checkpoint.fingerprint() == expected["fingerprint"]
    np.testing.assert_allclose(diagonal(checkpoint.network), expected["diagonal"], atol=0.002)


@pytest.mark.parametrize("name", UNFINISHED)
def test_an_unfinished_run_goes_on_where_it_stopped(name, tmp_path):
    unfinished, finished = load_checkpoint(FILES / name), resume(name, shutil.copy(FILES / name, tmp_path))
    *earlier, record = finished.history
    assert earlier == unfinished.history[:-1]
    assert record["reports"][:-1] == unfinished.history[-1]["reports"]
    assert (record["steps_done"], record["reports"][-1]["step"], finished.trainer_state) == (40, 40, {})
    assert record["reports"][-1]["iou"] == pytest.approx(record["reports"][-2]["iou"], abs=0.1)

    # The optimiser's saved moments and sizes steer those steps.
    save_checkpoint(replace(unfinished, trainer_state={}), tmp_path / "forgetful")
    assert resume(name, tmp_path / "forgetful").fingerprint() != finished.fingerprint()
