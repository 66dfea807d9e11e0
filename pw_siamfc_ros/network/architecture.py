"""All that is needed to rebuild a network, besides its weights."""

from __future__ import annotations

from dataclasses import dataclass, replace

from pw_siamfc_ros.inference.geometry import Geometry
from pw_siamfc_ros.network.designs import DESIGNS, Design


@dataclass(frozen=True)
class Architecture:
    backbone: str
    widths: dict[str, int]  # filters in each layer
    weighted: bool
    search_size: int

    @classmethod
    def full(cls, backbone: str) -> Architecture:
        design = DESIGNS[backbone]
        return cls(backbone, {layer.name: layer.filters for layer in design.layers}, False, design.search_size)

    def searching(self, search_size: int) -> Architecture:
        """The networks are fully convolutional, so the same weights take any whole number of cells."""
        design, stride = self.design, self.geometry.stride
        if design.hinted and search_size != design.search_size:
            raise ValueError(f"a snapper's search size is always {design.search_size}, not {search_size}")
        if (search_size - design.search_size) % stride or not 128 <= search_size <= 512:
            raise ValueError(
                f"{self.backbone}'s search size must be {design.search_size} plus or minus a multiple of "
                f"{stride}, from 128 to 512, not {search_size}"
            )
        resized = replace(self, search_size=search_size)
        if resized.geometry.cells < 5:
            raise ValueError(f"a search size of {search_size} leaves {self.backbone} fewer than 5 cells a side")
        return resized

    @property
    def design(self) -> Design:
        return DESIGNS[self.backbone]

    @property
    def geometry(self) -> Geometry:
        return Geometry.of(self.backbone, self.search_size)
