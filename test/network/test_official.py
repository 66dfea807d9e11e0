"""The official file is not distributed here, so these build one to its layout."""

from pathlib import Path

import pytest
import torch
from torch.nn import functional

from pw_siamfc_ros.cli.main import main
from pw_siamfc_ros.network.checkpoint import load_checkpoint
from pw_siamfc_ros.network.official import import_official
from pw_siamfc_ros.network.siamese import decode_sides, normalise

SHAPES = {
    "basemodel.conv1": (96, 3, 11),
    "basemodel.conv2": (256, 96, 5),
    "basemodel.conv3": (384, 256, 3),
    "basemodel.conv4": (384, 384, 3),
    "basemodel.conv5": (256, 384, 3),
    **dict.fromkeys(["c_z_k", "r_z_k", "c_x", "r_x"], (256, 256, 3)),
    **{f"head.{task}_p5_conv{index}": (256, 256, 3) for task in ("cls", "bbox") for index in (1, 2, 3)},
    "head.cls_score_p5": (1, 256, 1),
    "head.ctr_score_p5": (1, 256, 1),
    "head.bbox_offsets_p5": (4, 256, 1),
}


def official_state():
    torch.manual_seed(0)
    state = {"head.si": torch.tensor(0.02), "head.bi": torch.tensor(1.1), "loss.cls.alpha": torch.tensor(0.25)}
    for block, (filters, inputs, kernel) in SHAPES.items():
        scale = (inputs * kernel**2) ** -0.5 / (100 if inputs == 3 else 1)
        state[f"{block}.conv.weight"] = torch.randn(filters, inputs, kernel, kernel) * scale
        state[f"{block}.conv.bias"] = torch.randn(filters) * 0.1
        if not block.endswith(("p5_conv1", "p5_conv2")):
            state[f"{block}.bn.weight"] = torch.randn(filters)  # negative gains too
            state[f"{block}.bn.running_var"] = torch.rand(filters) + 0.5
            state |= {f"{block}.bn.{key}": torch.randn(filters) * 0.1 for key in ("bias", "running_mean")}
    return state


def direct(state, template, search):
    def block(name, maps, relu=True, stride=1):
        maps = functional.conv2d(maps, state[f"{name}.conv.weight"], state[f"{name}.conv.bias"], stride)
        if f"{name}.bn.weight" in state:
            keys = ("running_mean", "running_var", "weight", "bias")
            maps = functional.batch_norm(maps, *(state[f"{name}.bn.{key}"] for key in keys))
        return maps.relu() if relu else maps

    def backbone(crop):
        maps = functional.max_pool2d(block("basemodel.conv1", crop.permute(0, 3, 1, 2).float(), stride=2), 3, 2)
        maps = functional.max_pool2d(block("basemodel.conv2", maps), 3, 2)
        return block("basemodel.conv5", block("basemodel.conv4", block("basemodel.conv3", maps)), relu=False)

    z, x = backbone(template), backbone(search)

    def tower(neck, task):
        kernel = block(f"{neck}_z_k", z, relu=False).transpose(0, 1)
        maps = functional.conv2d(block(f"{neck}_x", x, relu=False), kernel, groups=256)
        for index in (1, 2, 3):
            maps = block(f"head.{task}_p5_conv{index}", maps)
        return maps

    classes = tower("c", "cls")
    logits = torch.cat([block(f"head.{name}_score_p5", classes, relu=False) for name in ("cls", "ctr")], 1)
    raw = block("head.bbox_offsets_p5", tower("r", "bbox"), relu=False)
    return logits, 8 * torch.exp(state["head.si"] * raw + state["head.bi"])


@torch.no_grad()
def test_the_import_computes_the_official_function(tmp_path):
    state = official_state()
    torch.save({"model_state_dict": state, "epoch": 19}, tmp_path / "official.pkl")
    assert main(["import-official", str(tmp_path / "official.pkl"), "-o", str(tmp_path / "ours")]) == 0
    network = load_checkpoint(tmp_path / "ours").network
    crops = [torch.randint(256, (1, side, side, 3), dtype=torch.uint8) for side in (127, 303)]
    logits, log_sides = network(*map(normalise, crops))
    torch.testing.assert_close((logits, decode_sides(log_sides)), direct(state, *crops), atol=1e-3, rtol=1e-3)
    assert (network.architecture.geometry.cell_centres()[0, :2] + 151).tolist() == [87, 95]


def test_a_missing_key_is_named(tmp_path):
    torch.save({"basemodel.conv1.conv.weight": torch.ones(1)}, tmp_path / "bare.pkl")
    with pytest.raises(ValueError, match=r"basemodel\.conv1\.conv\.bias"):
        import_official(tmp_path / "bare.pkl")


def test_code_in_the_file_never_runs(tmp_path):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"model_state_dict": Toucher()}, tmp_path / "code.pkl")
    with pytest.raises(ValueError, match="plain tensors"):
        import_official(tmp_path / "code.pkl")
    assert not (tmp_path / "ran").exists()
