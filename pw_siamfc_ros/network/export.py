"""A checkpoint as a model file."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterable
from copy import deepcopy

import torch
from torch import Tensor, nn

from pw_siamfc_ros.network.checkpoint import Checkpoint
from pw_siamfc_ros.network.graphs import SearchGraph, TemplateGraph
from pw_siamfc_ros.network.quantisation import quantise
from pw_siamfc_ros.tracking.model_file import ModelFile

Calibration = Callable[[], Iterable[tuple[Tensor, Tensor]]]  # gives batches of template and search bytes


@torch.no_grad()
def export(checkpoint: Checkpoint, calibration: Calibration | None = None) -> ModelFile:
    """In int8 with `calibration`, and in float without."""
    network = deepcopy(checkpoint.network).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    for name in network.blocks:
        network.block(name).fold_norm()
    geometry, template, search = network.architecture.geometry, TemplateGraph(network), SearchGraph(network)
    template_crop, search_crop = (
        torch.zeros(1, side, side, 3, dtype=torch.uint8) for side in (geometry.template_size, geometry.search_size)
    )
    kernels = template(template_crop)
    names = [f"kernel{index}" for index in range(len(kernels))]
    template_graph = _to_onnx(template, (template_crop,), ["crop"], names)
    search_graph = _to_onnx(search, (search_crop, *kernels), ["crop", *names], ["scores", "boxes", "features"])
    if calibration:

        def pairs() -> Iterable[tuple[Tensor, Tensor]]:
            return (pair for z, x in calibration() for pair in zip(z.split(1), x.split(1), strict=True))

        template_graph = quantise(template_graph, ([z.numpy()] for z, _ in pairs()))
        search_graph = quantise(search_graph, ([part.numpy() for part in (x, *template(z))] for z, x in pairs()))
    return ModelFile(template_graph, search_graph, geometry, "int8" if calibration else "float", checkpoint.history)


def _to_onnx(module: nn.Module, example: tuple[Tensor, ...], inputs: list[str], outputs: list[str]) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # tracing freezes the shapes, as intended
        torch.onnx.export(
            module.eval(),
            example,
            buffer,  # type: ignore[arg-type]
            input_names=inputs,
            output_names=outputs,
            opset_version=13,
            dynamo=False,
        )
    return buffer.getvalue()
