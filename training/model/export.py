"""Export a trained student as the int8 ONNX graphs that the package ships."""

import argparse
import hashlib
import json
import random
import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.export import Dim

from spatialkg.extract.model.encoding import Pieces
from training.model.examples import HARD_TAGS, SOFT_TAGS, read_examples
from training.model.graphs import Graph, observe
from training.model.network import BRANCH, Network

T = TypeVar("T")

_LAST = ("distance", "label")
_OBSERVED = 1000
"""The sentences on which the scales of activations are fixed."""


def write_reader(reader: Network, sentences: Sequence[Sequence[str]], folder: Path) -> None:
    """Write the graph that reads every sentence, and the parser's last weights.

    Its scales fit what some of ``sentences`` give. The folder has the tokenizer.
    """
    pieces = Pieces(Tokenizer.from_file(str(folder / "tokenizer.json")))
    calls = (partial(reader, single(pieces, words)) for words in sample(sentences))
    graph = Graph(reader.eval(), observe(reader, calls))
    encoder, parser = reader.encoder, reader.parser
    cases = graph.node("Gather", graph.constant(encoder.cases.weight, "encoder.cases.weight"), "cases")
    positions = graph.node("Gather", graph.constant(encoder.positions, "encoder.positions"), "positions")
    states = graph.node("Add", graph.node("Add", graph.table(encoder.pieces, "pieces"), cases), positions)
    states = graph.layers(encoder.layers[:BRANCH], graph.norm(encoder.norm, states))
    words = graph.words(graph.layers(encoder.layers[BRANCH:], states))
    scores = graph.after_gelu(reader.tagger[2], graph.linear(reader.tagger[0], words))
    tags = dict(zip(reader.sizes, graph.split(scores, reader.sizes.values()), strict=True))
    dependents, governors, below, above = graph.split(graph.linear(parser.project, words), parser.sizes)
    arcs = graph.after_gelu(parser.bilinear, dependents), graph.node("Gelu", governors)
    outputs = {
        "words": words,
        **{tag: graph.node("ArgMax", tags[tag], axis=1, keepdims=0) for tag in HARD_TAGS},
        **{tag: graph.node("Softmax", tags[tag]) for tag in SOFT_TAGS},
        "syntax": graph.node("Concat", *arcs, below, above, axis=1),
        "states": states,
    }
    graph.save(
        folder / "reader.onnx", ["pieces", "cases", "positions", "first", "last", "lengths"], [], outputs
    )
    last = {name: value.numpy() for name, value in parser.state_dict().items() if name.startswith(_LAST)}
    np.savez(folder / "parser.npz", sizes=parser.sizes, **last)


def single(pieces: Pieces, words: Sequence[str]) -> dict[str, Tensor]:
    """The encoder's inputs for a batch of one sentence."""
    return {name: torch.from_numpy(values[None]) for name, values in pieces.encode(words).items()}


def sample(items: Sequence[T]) -> list[T]:
    """Enough of ``items`` to fix scales by."""
    return random.Random(0).sample(items, min(len(items), _OBSERVED))


def export(
    module: nn.Module, inputs: dict[str, Tensor], shapes: list[dict], outputs: list[str], path: Path
) -> None:
    """Write a head that reads one sentence, with fused operators and int8 weights."""
    with tempfile.TemporaryDirectory() as scratch:
        plain, fused = Path(scratch, "plain.onnx"), Path(scratch, "fused.onnx")
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            plain,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=shapes,
            opset_version=20,
            external_data=False,
            verbose=False,
        )
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(fused)
        onnxruntime.InferenceSession(plain, options, disabled_optimizers=["MatMulAddFusion"])
        model = onnx.load(fused)
        del model.graph.value_info[:]
        for part in (
            model.graph,
            *model.graph.node,
            *model.graph.input,
            *model.graph.output,
            *model.graph.initializer,
        ):
            del part.metadata_props[:]  # They hold stack traces, with the paths of this machine.
        # Seven-bit weights, because AVX2's int8 product saturates on eight.
        quantize_dynamic(
            model,
            path,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )


def write_digest(folder: Path) -> None:
    """Record a digest of the folder's graphs, by which a store tells that its annotations are stale."""
    graphs = b"".join(path.read_bytes() for path in sorted(folder.glob("*.onnx")))
    (folder / "digest.txt").write_text(hashlib.sha256(graphs).hexdigest() + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", type=Path)
    parser.add_argument("examples", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("folder", type=Path, help="where to write the graphs")
    arguments = parser.parse_args()
    labels, examples = read_examples(arguments.examples)
    weights = load_file(arguments.weights)
    depth = len({name.split(".")[2] for name in weights if name.startswith("encoder.layers.")})
    network = Network(arguments.encoder, labels, teacher=False, depth=depth)
    network.load_state_dict(network.state_dict() | weights)
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(arguments.encoder / "tokenizer.json", folder / "tokenizer.json")
    write_reader(network, [example.words for example in examples], folder)
    words, foci = Dim("words"), Dim("foci")
    for name, spans in {"roles": 1, "locations": 3}.items():
        inputs = {
            "words": torch.zeros(1, 7, network.encoder.width),
            "positions": torch.ones(4, spans, 7).long(),
        }
        export(
            getattr(network, name),
            inputs,
            [{1: words}, {0: foci, 2: words}],
            ["scores"],
            folder / f"{name}.onnx",
        )
    (folder / "labels.json").write_text(json.dumps(labels), encoding="utf-8")
    write_digest(folder)


if __name__ == "__main__":
    main()
