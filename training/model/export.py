"""Export a trained student as the int8 ONNX graphs that the package ships."""

import argparse
import hashlib
import json
import shutil
import tempfile
from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.export import Dim

from training.model.examples import HARD_TAGS, SOFT_TAGS, read_examples
from training.model.network import Network


class Reader(nn.Module):
    """One sentence's pieces to its word vectors, tags and arcs."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, cases: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, ...]:
        inputs = {"pieces": pieces, "cases": cases, "first": first, "last": last}
        scores = self.network({name: values[None] for name, values in inputs.items()})
        return (
            scores.words,
            *(scores.tags[tag][0].argmax(-1) for tag in HARD_TAGS),
            *(scores.tags[tag][0].softmax(-1) for tag in SOFT_TAGS),
            scores.arcs[0],
            scores.deprels[0].argmax(-1),
            scores.states,
        )


def export(
    module: nn.Module, inputs: dict[str, Tensor], shapes: list[dict], outputs: list[str], path: Path
) -> None:
    """Write ``module`` with fused operators and int8 weights."""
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
            ["MatMul", "Gather"],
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
    labels, _ = read_examples(arguments.examples)
    weights = load_file(arguments.weights)
    depth = len({name.split(".")[2] for name in weights if name.startswith("encoder.layers.")})
    network = Network(arguments.encoder, labels, teacher=False, depth=depth)
    network.load_state_dict(network.state_dict() | weights)
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    pieces, words, foci = Dim("pieces", max=511), Dim("words"), Dim("foci")
    sizes = {"pieces": 9, "cases": 9, "first": 7, "last": 7}
    inputs = {name: torch.ones(size, dtype=torch.long) for name, size in sizes.items()}
    shapes = [{0: pieces}, {0: pieces}, {0: words}, {0: words}]
    export(
        Reader(network),
        inputs,
        shapes,
        ["words", *HARD_TAGS, *SOFT_TAGS, "arcs", "deprels", "states"],
        folder / "reader.onnx",
    )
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
    shutil.copyfile(arguments.encoder / "tokenizer.json", folder / "tokenizer.json")
    (folder / "labels.json").write_text(json.dumps(labels), encoding="utf-8")
    write_digest(folder)


if __name__ == "__main__":
    main()
