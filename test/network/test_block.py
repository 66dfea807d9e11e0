import pytest
import torch

from pw_siamfc_ros.network.block import ChannelWeighting


@pytest.mark.parametrize("training", [False, True])
def test_weighting_is_the_papers_formula(training):
    torch.manual_seed(0)
    weighting, maps = ChannelWeighting(5), torch.randn(2, 5, 4, 6, requires_grad=training)
    gates = torch.tanh(maps.mean((2, 3)) @ weighting.weight.T + weighting.bias)
    torch.testing.assert_close(weighting(maps), maps * gates[:, :, None, None])
