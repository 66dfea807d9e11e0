"""A checkpoint as a model file."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from statistics import median

import torch
from onnxscript import opset18
from onnxscript.ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

from pw_siamfc_ros.inference.model_file import ModelFile
from pw_siamfc_ros.network.checkpoint import Checkpoint
from pw_siamfc_ros.network.graphs import SearchGraph, TemplateGraph
from pw_siamfc_ros.network.quantisation import quantise

_MIN_TYPICAL_SCORE = 0.1  # an untrained network's noise is not worth amplifying


@contextmanager
def _without_advice() -> Iterator[None]:
    """The exporter misses torchvision, and the quantiser a pre-processing step. Neither is needed."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)  # torch's, about its own code
            yield
    finally:
        logging.disable(logging.NOTSET)


@torch.no_grad()
@_without_advice()
def export(checkpoint: Checkpoint, crops: list[tuple[Tensor, Tensor]], precision: str) -> ModelFile:
    """The pairs of template and search `crops` set the scale of the scores and, for int8, of every layer."""
    network = deepcopy(checkpoint.network).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    for name in network.blocks:
        network.block(name).fold_norm()
    geometry, template, search = network.architecture.geometry, TemplateGraph(network), SearchGraph(network)

    template_inputs = [(picked,) for picked, _ in crops]
    search_inputs = [(searched, *template(picked)) for picked, searched in crops]

    # Networks differ in how high they score a target. Scaled to 1, they all suit the tracker's thresholds.
    # And features scaled to unit length all suit the online filter.
    peaks, energies = zip(*(search.measure(*inputs) for inputs in search_inputs), strict=True)
    typical_score = max(median(peaks), _MIN_TYPICAL_SCORE)
    search.score_gain = 1 / typical_score
    search.feature_gains = (torch.tensor(energies).mean(0) + 1e-6).rsqrt().tolist()

    kernels = [f"kernel{index}" for index in range(len(network.architecture.design.template_neck))]
    template_graph = _to_onnx(template, template_inputs[0], ["crop"], kernels)
    search_graph = _to_onnx(search, search_inputs[0], ["crop", *kernels], ["scores", "boxes", "features"])
    if precision == "int8":
        template_graph, search_graph = quantise(template_graph, template_inputs), quantise(search_graph, search_inputs)
    history = [*checkpoint.history, {"step": "export", "typical_score": round(typical_score, 4)}]
    return ModelFile(template_graph, search_graph, geometry, precision, history)


def _to_onnx(module: nn.Module, example: tuple[Tensor, ...], inputs: list[str], outputs: list[str]) -> bytes:
    program = torch.onnx.export(
        module.eval(),
        example,
        input_names=inputs,
        output_names=outputs,
        opset_version=18,
        # The only mean is the weighting's pool, which the engines run in int8 only under this name.
        custom_translation_table={torch.ops.aten.mean.dim: lambda maps, dim, keepdim: opset18.GlobalAveragePool(maps)},
        verbose=False,
    )
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # it holds stack traces, with this machine's paths
    return program.model_proto.SerializeToString()
