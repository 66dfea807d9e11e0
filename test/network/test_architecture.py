import pytest

from networks import random_inputs, random_network
from pw_siamfc_ros.network.architecture import Architecture


@pytest.mark.parametrize(
    ("backbone", "size", "cells"),
    [("mobilenet", 256, 16), ("mobilenet", 208, 13), ("alexnet", 303, 17), ("alexnet", 255, 11)],
)
def test_geometry_counts_the_networks_cells(backbone, size, cells):
    network = random_network(backbone)
    network.set_search_size(size)
    assert network.architecture.geometry.cells == cells
    assert network(*random_inputs(network))[0].shape == (2, 2, cells, cells)


@pytest.mark.parametrize(("backbone", "size"), [("mobilenet", 230), ("mobilenet", 1024), ("alexnet", 175)])
def test_a_bad_search_size_is_refused(backbone, size):
    with pytest.raises(ValueError, match=str(size)):
        Architecture.full(backbone).searching(size)
