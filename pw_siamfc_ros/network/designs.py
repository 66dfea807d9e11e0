"""The backbones, written as lists of layers so that one piece of code runs, ranks and prunes them all."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

IMAGENET_NAME = "timm/mobilenetv4_conv_small.e2400_r224_in1k"  # on Hugging Face


@dataclass(frozen=True)
class Layer:
    """Convolution, batch norm, residual sum, ReLU, max-pool, then channel weighting."""

    name: str
    source: str
    filters: int
    kernel: int
    stride: int = 1
    norm: bool = True
    relu: bool = True
    pool: bool = False
    pools_first: bool = False  # the same function while the norm's gain is positive, on a quarter of the bytes
    depthwise: bool = False
    residual: str | None = None
    correlated_with: str | None = None
    weighted: bool = False  # in a weighted network


@dataclass(frozen=True)
class Design:
    backbone: tuple[Layer, ...]
    template_neck: tuple[Layer, ...]
    search_neck: tuple[Layer, ...]
    head: tuple[Layer, ...]  # holds the layers "cls" and "reg", which the outputs read
    pixelwise: bool  # padded layers and pixel-wise correlation; otherwise unpadded and depthwise
    search_size: int
    lanes: int  # pruned widths round up to a multiple of this, as SIMD makes the rest free
    hinted: bool = False  # the template is a hint, which only its neck reads, and which is added instead of correlated

    @property
    def layers(self) -> tuple[Layer, ...]:
        return self.backbone + self.template_neck + self.search_neck + self.head

    @cached_property
    def groups(self) -> dict[str, str]:
        """For each layer, the first of the layers whose channels pair one to one with its own."""
        groups: dict[str, str] = {}
        for layer in self.layers:
            partner = layer.source if layer.depthwise else layer.residual or layer.correlated_with
            groups[layer.name] = groups[partner] if partner else layer.name
        return groups


def _alexnet(official: bool) -> Design:
    """The paper's network. Ours has a norm in every layer, so that it trains from scratch."""

    def weighted(*layers: Layer) -> tuple[Layer, ...]:
        return tuple(replace(layer, weighted=True) for layer in layers)

    backbone = weighted(
        Layer("conv1", "image", 96, 11, stride=2, pool=True, pools_first=not official),
        Layer("conv2", "conv1", 256, 5, pool=True, pools_first=not official),
        Layer("conv3", "conv2", 384, 3),
        Layer("conv4", "conv3", 384, 3),
        Layer("conv5", "conv4", 256, 3, relu=False),
    )
    template_neck = search_neck = head = weighted()
    for task in ("cls", "reg"):
        template_neck += weighted(Layer(f"{task}_z", "conv5", 256, 3, relu=False))
        search_neck += weighted(Layer(f"{task}_x", "conv5", 256, 3, relu=False, correlated_with=f"{task}_z"))
        head += weighted(
            Layer(f"{task}1", f"{task}_x", 256, 3, norm=not official),
            Layer(f"{task}2", f"{task}1", 256, 3, norm=not official),
            Layer(task, f"{task}2", 256, 3),
        )
    return Design(
        backbone,
        template_neck,
        search_neck,
        head,
        pixelwise=False,
        search_size=303,
        lanes=1,
    )


def _mobilenet() -> Design:
    """MobileNetV4-Conv-Small up to stride 16, under a head that reads every template cell's match."""
    backbone = [
        Layer("stem", "image", 32, 3, stride=2),
        Layer("down1", "stem", 32, 3, stride=2),
        Layer("point1", "down1", 32, 1),
        Layer("down2", "point1", 96, 3, stride=2),
        Layer("point2", "down2", 64, 1),
    ]
    bottlenecks = [(5, 192, 5), *[(0, 192, 3)] * 4, (3, 384, 0)]
    for index, (start_kernel, width, mid_kernel) in enumerate(bottlenecks):
        entry, prefix, first = backbone[-1], f"b{index}", index == 0
        if start_kernel:
            backbone += [Layer(f"{prefix}_start", entry.name, entry.filters, start_kernel, relu=False, depthwise=True)]
        backbone += [Layer(f"{prefix}_expand", backbone[-1].name, width, 1, weighted=not mid_kernel)]
        if mid_kernel:
            stride = 2 if first else 1
            backbone += [
                Layer(f"{prefix}_mid", f"{prefix}_expand", width, mid_kernel, stride, depthwise=True, weighted=True)
            ]
        residual = None if first else entry.name
        backbone += [Layer(f"{prefix}_project", backbone[-1].name, 96, 1, relu=False, residual=residual)]
    features = backbone[-1].name
    head = (
        Layer("match", "correlation", 96, 1, relu=False),
        Layer("fuse", features, 96, 1, residual="match"),
        Layer("mix1", "fuse", 96, 3, weighted=True),
        Layer("mix2", "mix1", 96, 3, weighted=True),
        Layer("cls", "mix2", 96, 3),
        Layer("reg", "mix2", 96, 3),
    )
    return Design(
        tuple(backbone),
        (Layer("neck_z", features, 96, 1, relu=False),),
        (Layer("neck_x", features, 96, 1, relu=False, correlated_with="neck_z"),),
        head,
        pixelwise=True,
        search_size=256,
        lanes=16,
    )


def _snapper() -> Design:
    """Finds the box of the object that a tap or a rough box means. The hint joins at strides 8 and 16."""
    backbone = tuple(
        replace(layer, residual="early_hint") if layer.name == "down2" else layer for layer in _mobilenet().backbone
    )
    hints = (
        Layer("early_hint", "image", 96, 3, norm=False, relu=False),
        Layer("late_hint", "image", 96, 3, stride=2, norm=False, relu=False),
    )
    head = (
        Layer("fuse", backbone[-1].name, 96, 1, residual="late_hint"),
        Layer("mix1", "fuse", 96, 3),
        Layer("mix2", "mix1", 96, 3, residual="fuse"),
        Layer("cls", "mix2", 64, 3),
        Layer("reg", "mix2", 64, 3),
    )
    return Design(backbone, hints, (), head, pixelwise=True, search_size=144, lanes=16, hinted=True)


DESIGNS = {
    "mobilenet": _mobilenet(),
    "alexnet": _alexnet(official=False),
    "alexnet-official": _alexnet(official=True),
    "snapper": _snapper(),
}
