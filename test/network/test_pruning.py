import pytest
import torch

from networks import BACKBONES, random_inputs, random_network
from pw_siamfc_ros.network.architecture import Architecture
from pw_siamfc_ros.network.pruning import kept_filters, prune
from pw_siamfc_ros.network.ranks import filter_ranks


def ranked(backbone, weighted=False):
    network = random_network(backbone, weighted)
    return network, filter_ranks(network, [random_inputs(network, 1)])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("backbone", BACKBONES)
@torch.no_grad()
def test_pruned_equals_full_with_those_filters_zeroed(backbone, weighted):
    full, ranks = ranked(backbone, weighted)
    pruned = prune(full, ranks, 0.5, weighting=weighted)
    for name, kept in kept_filters(full.architecture, ranks, 0.5).items():
        block = full.block(name)
        cut = [index for index in range(block.conv.out_channels) if index not in kept]
        assert cut
        for parameter in (*block.conv.parameters(), *block.norm.parameters()):
            parameter[cut] = 0
    inputs = random_inputs(full)
    torch.testing.assert_close(pruned(*inputs), full(*inputs), atol=2e-3, rtol=1e-3)


@pytest.mark.parametrize("backbone", BACKBONES)
def test_ratio_zero_changes_nothing(backbone):
    full, ranks = ranked(backbone)
    pruned = prune(full, ranks, 0, weighting=False)
    assert pruned.architecture == full.architecture
    torch.testing.assert_close(pruned.state_dict(), full.state_dict(), atol=0, rtol=0)


def test_the_highest_ranks_stay_and_tied_layers_agree():
    architecture = Architecture.full("mobilenet")
    ranks = {name: torch.arange(width, dtype=torch.float32) for name, width in architecture.widths.items()}
    ranks["b0_project"] = -ranks["b0_project"]
    ranks["neck_z"] = -ranks["neck_z"]
    kept = {name: indices.tolist() for name, indices in kept_filters(architecture, ranks, 0.4).items()}
    assert kept["cls"] == list(range(32, 96))  # 57 filters, rounded up to whole SIMD lanes
    assert kept["b0_project"] == kept["b3_project"] == kept["b5_start"] == list(range(64))
    assert kept["neck_x"] == kept["neck_z"] == list(range(64))


def test_alexnet_keeps_the_papers_widths():
    architecture = Architecture.full("alexnet")
    ranks = {name: torch.rand(width) for name, width in architecture.widths.items()}
    kept = kept_filters(architecture, ranks, 0.4)
    assert [len(kept[f"conv{index}"]) for index in range(1, 6)] == [57, 153, 230, 230, 153]
