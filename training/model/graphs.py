"""Write the encoder's layers as ONNX graphs that read many sentences at once, packed end to end.

Weights are read from memory once for a whole pack, which nearly doubles the speed of their products. A
sentence's result is still the same in any pack: products are of integers, no scale depends on another row,
and attention is run for each sentence alone.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from spatialkg.extract.model.encoding import slices
from training.model.network import Layer

_RUNTIME = "com.microsoft"
_MOST_WEIGHT = 63
"""Seven bits, because AVX2's int8 product saturates on eight."""
_GELU_FLOOR, _GELU_ZERO = 0.17, 12
"""GELU is never under -0.17, so nearly all of a byte can go to its positive values."""
_OUTLIER = 5.0
"""A channel that reaches further from zero is scaled down to this, and its weights up."""

Extremes = Mapping[nn.Module, tuple[Tensor, Tensor]]
"""The least and the greatest value that each channel of a linear module's input was seen to take."""


@torch.no_grad()
def observe(module: nn.Module, calls: Iterable[Callable[[], object]]) -> Extremes:
    """The extremes that reach each linear part of ``module`` during ``calls``."""
    extremes: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def record(part: nn.Module, arguments: tuple[Tensor]) -> None:
        rows = arguments[0].flatten(0, -2)
        extremes[part] = torch.cat([rows, *(one[None] for one in extremes.get(part, ()))]).aminmax(dim=0)

    hooks = [
        part.register_forward_pre_hook(record) for part in module.modules() if isinstance(part, nn.Linear)
    ]
    for call in calls:
        call()
    for hook in hooks:
        hook.remove()
    return extremes


class Graph:
    """An ONNX graph under construction. Weights keep the names that they have in ``module``."""

    def __init__(self, module: nn.Module, extremes: Extremes) -> None:
        self._names = {part: name for name, part in module.named_modules()}
        self._extremes = extremes
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def constant(self, value: Any, name: str = "") -> str:
        """The name of a new constant."""
        name = name or f"constant{len(self._constants)}"
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """The name of a new node's output."""
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def split(self, rows: str, widths: Iterable[int]) -> list[str]:
        """``rows`` cut into blocks of columns."""
        bounds = (([part.start], [part.stop], [1]) for part in slices(widths))
        return [self.node("Slice", rows, *map(self.constant, each)) for each in bounds]

    def table(self, module: nn.Module, indexes: str) -> str:
        """Rows of a large embedding, which is kept in bytes."""
        name, weight = self._names[module], module.weight
        scale = (weight.max() - weight.min()) / 255
        zero = (-weight.min() / scale).round()
        table = self.constant((weight / scale + zero).round().clamp(0, 255).byte(), f"{name}.bytes")
        steps = self.constant(scale, f"{name}.scale"), self.constant(zero.byte(), f"{name}.zero")
        return self.node("DequantizeLinear", self.node("Gather", table, indexes), *steps)

    def norm(self, module: nn.LayerNorm, rows: str) -> str:
        """Layer normalisation."""
        parts = (
            self.constant(value, f"{self._names[module]}.{name}") for name, value in module.named_parameters()
        )
        return self.node("LayerNormalization", rows, *parts, epsilon=module.eps)

    def linear(self, module: nn.Linear, rows: str) -> str:
        """A product whose input has one fixed scale, once its outliers are tamed as in SmoothQuant."""
        name, (least, most) = self._names[module], self._extremes[module]
        shrink = (_OUTLIER / torch.maximum(-least, most)).clamp(max=1)
        if most.max() < 2 * _OUTLIER:
            shrink = torch.ones_like(shrink)
        else:
            rows = self.node("Mul", rows, self.constant(shrink, f"{name}.shrink"))
        low, high = (least * shrink).min().clamp(max=0), (most * shrink).max()
        step = (high - low) / 255
        scale, zero = self.constant(step), self.constant((-low / step).round().byte())
        weights, scales = self._weights(name, module.weight / shrink)
        inputs = self.node("QuantizeLinear", rows, scale, zero), weights, scale, scales, zero, ""
        return self.node("MatMulIntegerToFloat", *inputs, self._bias(module), domain=_RUNTIME)

    def after_gelu(self, module: nn.Linear, rows: str) -> str:
        """A product with the GELU of ``rows``. Each row has its own scale, since a few are very large."""
        rows = self.node("Gelu", rows)
        most = self.node("ReduceMax", rows, self.constant([1]))
        floor = self.constant(np.float32(_GELU_FLOOR / _GELU_ZERO))
        steps = self.node("Max", self.node("Div", most, self.constant(np.float32(255 - _GELU_ZERO))), floor)
        flat, zero = self.node("Reshape", steps, self.constant([-1])), np.uint8([_GELU_ZERO])
        zeros = self.node("ConstantOfShape", self.node("Shape", flat), value=numpy_helper.from_array(zero))
        weights, scales = self._weights(self._names[module], module.weight)
        inputs = self.node("QuantizeLinear", rows, flat, zeros, axis=0), weights, self.constant(np.float32(1))
        product = self.node("MatMulIntegerToFloat", *inputs, scales, self.constant(zero[0]), domain=_RUNTIME)
        return self.node("Add", self.node("Mul", product, steps), self._bias(module))

    def _weights(self, name: str, weight: Tensor) -> tuple[str, str]:
        scales = weight.abs().amax(1).clamp(min=1e-8) / _MOST_WEIGHT
        whole = (weight.T / scales).round().char()
        return self.constant(whole, f"{name}.bytes"), self.constant(scales, f"{name}.scale")

    def _bias(self, module: nn.Linear) -> str:
        return self.constant(module.bias, f"{self._names[module]}.bias")

    def layers(self, layers: Sequence[Layer], states: str) -> str:
        """What ``layers`` make of the pieces of sentences, whose ``lengths`` are an input of the graph."""
        for layer in layers:
            attended = self._attend(self.linear(layer.project, states), layer.heads)
            states = self.norm(layer.first_norm, self.node("Add", states, self.linear(layer.merge, attended)))
            change = self.after_gelu(layer.narrow, self.linear(layer.widen, states))
            states = self.norm(layer.second_norm, self.node("Add", states, change))
        return states

    def _attend(self, projected: str, heads: int) -> str:
        parts = ["query", "key", "value"]
        nodes = [
            helper.make_node("Split", ["sentence"], parts, axis=2, num_outputs=3),
            helper.make_node("MultiHeadAttention", parts, ["attended"], domain=_RUNTIME, num_heads=heads),
        ]
        body = helper.make_graph(nodes, "attention", [_floats("sentence")], [_floats("attended")])
        first = self.constant([0])
        sentences = self.node("SplitToSequence", self.node("Unsqueeze", projected, first), "lengths", axis=1)
        joined = self.node("ConcatFromSequence", self.node("SequenceMap", sentences, body=body), axis=1)
        return self.node("Squeeze", joined, first)

    def words(self, states: str) -> str:
        """For each word, the mean of its ``first`` and ``last`` pieces, which are inputs of the graph."""
        ends = (self.node("Gather", states, end) for end in ("first", "last"))
        return self.node("Mul", self.node("Add", *ends), self.constant(np.float32(0.5)))

    def save(
        self, path: Path, indexes: Sequence[str], vectors: Sequence[str], outputs: dict[str, str]
    ) -> None:
        """Write the graph, whose inputs are lists of ``indexes`` and matrices of ``vectors``."""
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [None]) for name in indexes]
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            [*self._nodes, *named],
            path.stem,
            [*inputs, *map(_floats, vectors)],
            [*map(helper.make_empty_tensor_value_info, outputs)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=9), path)


def _floats(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
