"""The whole chain, through the commands: each step must do its part for the model to find a car."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from best_box import best_box
from networks import CHECKPOINTS
from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.evaluation.accuracy.evaluate import score_models
from pw_siamfc_ros.inference.model import Model
from pw_siamfc_ros.inference.model_file import read_model
from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from pw_siamfc_ros.network.siamese import Network
from pw_siamfc_ros.simulation.scene import Scene
from pw_siamfc_ros.tracking import Box, Tracker
from pw_siamfc_ros.training.sources import open_catalogue
from pw_siamfc_ros.training.steps import measure_ranks
from training_data import write_sequence


def run(*words):
    assert main([str(word) for word in words]) == 0


def untrained(backbone, search_size):
    """Narrowed, so that it learns a car in seconds."""
    torch.manual_seed(0)
    full = Architecture.full(backbone).searching(search_size)
    widths = {name: width // 4 if backbone == "mobilenet" else 12 for name, width in full.widths.items()}
    return Checkpoint(Network(replace(full, widths=widths)))


def mean_overlap(path):
    """Of the model's best box with a car that it has not trained on, which lies well away from where it is expected."""
    model, scene, overlaps = Model(str(path), "auto", 1), Scene(320, 240, 90, vehicle_px=40, seed=5), []
    for index, (right, down) in zip(range(0, 80, 10), 2 * [(1, 1), (-1, 1), (1, -1), (-1, -1)], strict=True):
        car = scene.box(index + 5)
        expected = car._replace(x=car.x + 14 * right, y=car.y + 14 * down)
        overlaps.append(
            best_box(model, scene.frame(index), scene.box(index), scene.frame(index + 5), expected).overlap(car)
        )
    return np.mean(overlaps)


def weights_of(network, name):
    return network.block(name).conv.weight.detach()


@pytest.mark.parametrize(("backbone", "search_size"), [("mobilenet", 176), ("alexnet", 255)])
def test_train_prune_tune_export_evaluate(backbone, search_size, packs, tmp_path):
    new, full, pruned, tuned, model = (tmp_path / name for name in ("new", "full", "pruned", "tuned", "model.pwsiam"))
    save_checkpoint(untrained(backbone, search_size), new)
    budget = ["--data", packs, "--batch", 8, "--rate", 0.03]
    run("train", new, *budget, "--steps", 150, "-o", full)
    run("prune", full, "--data", packs, "--ratio", 0.25, "--images", 4, "-o", pruned)
    run("train", pruned, *budget, "--steps", 150, "-o", tuned)
    run("export", tuned, "--data", packs, "--images", 16, "-o", model)
    run("evaluate", write_sequence(tmp_path / "flight", 5), "--models", model, "--jobs", 1, "-o", tmp_path / "scores")
    wide, narrow, final = (load_checkpoint(path).network for path in (full, pruned, tuned))

    # Pruning keeps the best-ranked filters as they were, and adds the weighting.
    with open_catalogue([packs]) as catalogue:
        ranks = measure_ranks(wide, catalogue, 4)
    design = wide.architecture.design
    layer = next(
        each for each in design.layers if len(weights_of(narrow, each.name)) < len(weights_of(wide, each.name))
    )
    best = ranks[design.groups[layer.name]].topk(narrow.architecture.widths[layer.name]).indices.sort().values
    assert torch.equal(weights_of(narrow, layer.name), weights_of(wide, layer.name)[best])
    assert (wide.architecture.weighted, narrow.architecture.weighted) == (False, True)

    # Fine-tuning keeps that shape and trains all of it, the weighting too.
    assert final.architecture == narrow.architecture
    assert not any(map(torch.equal, final.parameters(), narrow.parameters()))

    exported = read_model(model)
    assert exported.precision == "int8"
    assert [step["step"] for step in exported.history] == ["train", "prune", "train", "export"]
    assert mean_overlap(model) > 0.65
    assert "model" in json.loads((tmp_path / "scores" / "report.json").read_text())["trackers"]


def test_sweep(packs, tmp_path):
    flight, output = write_sequence(tmp_path / "flight", 5), tmp_path / "sweep"
    budget = ["--steps", 2, "--batch", 2, "--search-size", 160, "--ratios", 0.8, "--images", 8]
    run("sweep", CHECKPOINTS / "mobilenet.safetensors", "--data", packs, "--sequences", flight, *budget, "-o", output)
    weighted, plain = json.loads((output / "sweep.json").read_text())
    assert (weighted["ratio"], weighted["weighting"], plain["weighting"]) == (0.8, True, False)
    assert weighted["parameters"] > plain["parameters"]
    assert (output / "sweep.png").read_bytes().startswith(b"\x89PNG")

    # Each point holds its own model's figures.
    for point, name in ((weighted, "mobilenet-0.8w"), (plain, "mobilenet-0.8")):
        assert point["parameters"] == load_checkpoint(output / f"{name}.safetensors").network.parameter_count
        _, pruning, tuning, _ = read_model(output / f"{name}.pwsiam").history[-4:]
        assert (pruning["ratio"], pruning["weighting"], tuning["steps_done"]) == (0.8, point["weighting"], 2)
        (alone,) = score_models([output / f"{name}.pwsiam"], flight, tmp_path / name)
        assert (point["precision"], point["auc"]) == pytest.approx((alone.precision, alone.auc))


def test_train_and_export_a_snapper(packs, tmp_path, capsys):
    checkpoint, model = tmp_path / "snapper.safetensors", tmp_path / "snapper.pwsiam"
    budget = ["--data", packs, "--batch", 8, "--rate", 0.02, "--steps", 200, "--quality", "overlap"]
    run("train", "snapper", "--imagenet", "none", *budget, "-o", checkpoint)
    run("export", checkpoint, "--data", packs, "--images", 16, "-o", model)
    tracker, scene = Tracker(snap_model=str(model)), Scene(320, 240, 90, vehicle_px=40, seed=5)
    cars = [(scene.frame(index), scene.box(index)) for index in range(0, 80, 10)]
    loose = [(image, Box.around(*car.centre, 1.8 * car.width, 1.8 * car.height), car) for image, car in cars]
    assert np.mean([tracker.init(image, box, snap=True).box.overlap(car) for image, box, car in loose]) > 0.5
    assert main(["prune", str(checkpoint), "--data", str(packs), "-o", str(tmp_path / "pruned")]) == 1
    assert "is not pruned" in capsys.readouterr().err
