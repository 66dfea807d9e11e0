import pytest
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.designs import IMAGENET_NAME
from pw_siamfc_ros.network.imagenet import load_imagenet
from pw_siamfc_ros.network.siamese import Network


def test_the_backbone_takes_timms_weights_by_name():
    try:
        timm = load_file(hf_hub_download(IMAGENET_NAME, "model.safetensors"))
    except OSError as error:
        pytest.skip(f"Hugging Face does not serve {IMAGENET_NAME} here: {error}")
    network = Network(Architecture.full("mobilenet"))
    load_imagenet(network, IMAGENET_NAME)
    assert torch.equal(network.block("b5_project").conv.weight, timm["blocks.2.5.pw_proj.conv.weight"])
    blue = network.block("stem").conv.weight[:, 0]
    torch.testing.assert_close(blue, timm["conv_stem.weight"][:, 2] * 1.11, rtol=0.01, atol=0)


def test_another_network_is_refused(tmp_path):
    save_file({"conv1.weight": torch.ones(1)}, tmp_path / "resnet")
    with pytest.raises(ValueError, match="not a timm MobileNetV4"):
        load_imagenet(Network(Architecture.full("mobilenet")), str(tmp_path / "resnet"))
