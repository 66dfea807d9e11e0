import pytest
import torch

from networks import random_inputs, random_network
from pw_siamfc_ros.network.ranks import filter_ranks, response_ranks


@pytest.mark.parametrize("rank", [0, 1, 5, 12])
def test_maps_of_known_rank(rank):
    torch.manual_seed(rank)
    maps = torch.randn(3, 4, 12, rank) @ torch.randn(3, 4, rank, 16)
    assert response_ranks(maps)[0].unique().tolist() == [rank]


@torch.no_grad()
def test_a_dead_filter_ranks_last_and_a_constant_one_next():
    network = random_network("mobilenet")
    norm = network.block("mix1").norm
    norm.weight[[3, 7]], norm.bias[3], norm.bias[7] = 0, -1, 1
    ranks = filter_ranks(network, [random_inputs(network), random_inputs(network)])["mix1"]
    assert ranks.argsort()[:2].tolist() == [3, 7]
    assert ranks[[3, 7]].floor().tolist() == [0, 1]


@torch.no_grad()
def test_strength_orders_filters_of_full_rank():
    network = random_network("alexnet")
    norm = network.block("conv5").norm
    norm.weight[5], norm.bias[5] = 0.01, 0
    assert filter_ranks(network, [random_inputs(network)])["conv5"].argmin() == 5
