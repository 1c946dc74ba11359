"""Export the trained prose heads as int8 graphs, with each decision's temperature fitted on held-out text."""

import argparse
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.export import Dim
from torch.nn import functional

from spatialkg.extract.labels import Cue, Role, Tie
from training.model.export import export, write_digest
from training.prose import examples as files
from training.prose.network import WIDTH, Prose
from training.prose.train import held_out_scores, report


def temperature(scores: Tensor, right: Tensor) -> float:
    """The divisor of ``scores`` under which the right answers are likeliest."""
    return min(
        (step / 20 for step in range(10, 80)), key=lambda by: functional.cross_entropy(scores / by, right)
    )


@torch.no_grad()
def calibrate(network: Prose, scored: dict[str, tuple[Tensor, Tensor]]) -> None:
    """Divide the last weights of each decision by its temperature."""
    outputs: dict[str, tuple[nn.Linear, slice | int]] = {
        "stances": (network.tower.stance, slice(None)),
        "figures": (network.tower.cues, Cue.FIGURE.value),
        "follows": (network.tower.cues, Cue.FOLLOWS.value),
        "roles": (network.events.output, slice(len(Role))),
        "event stances": (network.events.output, slice(len(Role), None)),
        "ties": (network.links.output, slice(len(Tie))),
        "link stances": (network.links.output, slice(len(Tie), None)),
        "locations": (network.locations.output[-1], slice(None)),
    }
    for name, (layer, rows) in outputs.items():
        divisor = temperature(*scored[name])
        print(f"{name}: temperature {divisor}")
        layer.weight[rows] /= divisor
        layer.bias[rows] /= divisor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("folder", type=Path, help="where to write the graphs, beside the encoder's")
    parser.add_argument("examples", type=Path, nargs="+")
    arguments = parser.parse_args()
    network = Prose()
    network.load_state_dict(load_file(arguments.weights))
    scored = held_out_scores(
        network, [one for path in arguments.examples for one in files.read(path) if one.held_out]
    )
    print(report(scored))
    calibrate(network, scored)
    pieces, words, foci = Dim("pieces", max=511), Dim("words"), Dim("foci")
    inputs = {
        "states": torch.zeros(1, 9, WIDTH),
        "first": torch.ones(1, 7).long(),
        "last": torch.ones(1, 7).long(),
        "words": torch.zeros(1, 7, WIDTH),
    }
    shapes = [{1: pieces}, {1: words}, {1: words}, {1: words}]
    export(network.tower, inputs, shapes, ["vectors", "stances", "cues"], arguments.folder / "prose.onnx")
    heads = {"events": (network.events, 1), "links": (network.links, 1), "presence": (network.locations, 3)}
    for name, (head, spans) in heads.items():
        inputs = {"words": torch.zeros(1, 7, 2 * WIDTH), "positions": torch.ones(4, spans, 7).long()}
        path = arguments.folder / f"{name}.onnx"
        export(head, inputs, [{1: words}, {0: foci, 2: words}], ["scores"], path)
    write_digest(arguments.folder)


if __name__ == "__main__":
    main()
