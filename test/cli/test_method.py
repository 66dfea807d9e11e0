"""The whole chain, through the commands."""

import json

import pytest

from networks import CHECKPOINTS, random_network
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.inference.model_file import read_model
from pw_siamfc_ros.network.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from training_data import write_sequence


def run(*words):
    assert main([str(word) for word in words]) == 0


def losses(path):
    return [report["loss"] for report in load_checkpoint(path).history[-1]["reports"]]


@pytest.mark.parametrize("backbone", ["mobilenet", "alexnet"])
def test_train_prune_tune_export_evaluate(backbone, packs, tmp_path):
    full, pruned, tuned, model = (tmp_path / name for name in ("full", "pruned", "tuned", "model.pwsiam"))
    start = ["mobilenet", "--imagenet", "none", "--search-size", 176]
    if backbone == "alexnet":  # narrowed, as the whole one takes seconds a step
        start = [tmp_path / "narrow", "--search-size", 255]
        save_checkpoint(Checkpoint(random_network("alexnet")), start[0])
    budget = ["--data", packs, "--steps", 48, "--batch", 8, "--report-steps", 16, "--rate", 0.02]
    run("train", *start, *budget, "-o", full)
    run("prune", full, "--data", packs, "--ratio", 0.5, "--images", 4, "-o", pruned)
    run("train", pruned, *budget, "-o", tuned)
    run("export", tuned, "--data", packs, "--images", 8, "-o", model)
    run("evaluate", write_sequence(tmp_path / "flight", 5), "--models", model, "--jobs", 1, "-o", tmp_path / "scores")

    for first, _, last in (losses(full), losses(tuned)):
        assert last < first
    assert [step["step"] for step in read_model(model).history][-4:] == ["train", "prune", "train", "export"]
    assert "model" in json.loads((tmp_path / "scores" / "report.json").read_text())["trackers"]


def test_sweep(packs, tmp_path):
    flight, output = write_sequence(tmp_path / "flight", 5), tmp_path / "sweep"
    budget = ["--steps", 2, "--batch", 2, "--search-size", 160, "--ratios", 0.8, "--images", 8]
    run("sweep", CHECKPOINTS / "mobilenet.safetensors", "--data", packs, "--sequences", flight, *budget, "-o", output)
    weighted, plain = json.loads((output / "sweep.json").read_text())
    assert (weighted["ratio"], weighted["weighting"], plain["weighting"]) == (0.8, True, False)
    assert weighted["parameters"] > plain["parameters"]
    assert (output / "sweep.png").read_bytes().startswith(b"\x89PNG")
