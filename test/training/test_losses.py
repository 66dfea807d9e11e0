import math

import pytest
import torch

from pw_siamfc_ros.inference.geometry import Geometry
from pw_siamfc_ros.training.losses import losses, true_sides

GEOMETRY = Geometry(128, 48, 128, 16, 3)
# Only the middle cell lies inside: 2 px from the left side, 8 from the right, and midway down.
TRUTH = true_sides(torch.tensor([[-2.0, -8, 10, 16]]), GEOMETRY)


def losses_at_even_odds(present, quality="centreness", quality_logit=0.0):
    logits = torch.zeros(1, 2, 3, 3)
    logits[:, 1] = quality_logit
    return losses(logits, torch.zeros(1, 4, 3, 3), TRUTH, torch.tensor([present]), quality).tolist()


@pytest.mark.parametrize(("quality", "wanted"), [("centreness", 0.5), ("overlap", 161 / 257)])
def test_each_loss_by_hand(quality, wanted):
    focal = math.log(2) * 0.5**2 * (0.25 + 8 * 0.75)
    box = -3 * math.log(161 / 257)  # a 16 px square around a 10 x 16 box, each with 1 added
    expected = [focal, math.log1p(math.e) - wanted, box]
    assert losses_at_even_odds(True, quality, 1.0) == pytest.approx(expected, abs=1e-4)


def test_an_absent_target_has_only_background():
    assert losses_at_even_odds(False) == pytest.approx([math.log(2) * 0.25 * 9 * 0.75, 0, 0])
