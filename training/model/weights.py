"""Reads float weights back out of the shipped int8 graphs, from which the prose heads start."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn


def packed_weights(path: Path) -> dict[str, Tensor]:
    """The weights of a graph that `training.model.graphs` wrote, by the names that they had in PyTorch."""
    weights = {one.name: torch.tensor(to_array(one)) for one in onnx.load(path).graph.initializer}
    for stem in [name.removesuffix(".bytes") for name in weights if name.endswith(".bytes")]:
        matrix = (weights[f"{stem}.bytes"].float() - weights.get(f"{stem}.zero", 0)) * weights[
            f"{stem}.scale"
        ]
        is_linear = f"{stem}.bias" in weights
        weights[f"{stem}.weight"] = matrix.T * weights.get(f"{stem}.shrink", 1) if is_linear else matrix
    return weights


def head_weights(path: Path) -> dict[str, Tensor]:
    """The weights of a head that PyTorch exported, by the names that they had there."""
    graph = onnx.load(path).graph
    arrays = {one.name: to_array(one) for one in graph.initializer}
    weights = {name: array for name, array in arrays.items() if array.dtype == np.float32}
    consumer = {name: node for node in graph.node for name in node.input}
    tables = (node.input[0] for node in graph.node if node.op_type == "GatherND")
    weights |= {f"focus.positions.{number}.weight": arrays[name] for number, name in enumerate(tables)}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            stem = node.input[1].removesuffix("_quantized")
            matrix = (arrays[node.input[1]] - arrays[f"{stem}_zero_point"]) * arrays[f"{stem}_scale"]
            # Export renames matrices, but not the bias that is added to each product.
            while not (biases := [name for name in node.input if name.endswith(".bias")]):
                node = consumer[node.output[0]]
            weights[biases[0].replace(".bias", ".weight")] = matrix.T
    return {name: torch.tensor(array, dtype=torch.float32) for name, array in weights.items()}


def load(module: nn.Module, weights: dict[str, Tensor], prefix: str = "") -> None:
    """Give ``module`` the weights under ``prefix``. The extra inputs of a wider matrix start at zero."""
    with torch.no_grad():
        for name, value in module.named_parameters():
            saved = weights[prefix + name]
            value.zero_()[..., : saved.shape[-1]] = saved
