"""Export the trained prose heads as int8 graphs, with each decision's temperature fitted on held-out text."""

import argparse
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.export import Dim
from torch.nn import functional

from spatialkg.extract.labels import Cue, Role, Tie
from training.model.export import export, sample, write_digest
from training.model.graphs import Graph, observe
from training.prose import examples as files
from training.prose.batches import padded
from training.prose.network import WIDTH, Prose, Tower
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


def write_tower(tower: Tower, inputs: Iterable[dict[str, Tensor]], folder: Path) -> None:
    """Write the graph of the heads' own layers, with scales that fit the ``inputs`` of some sentences."""
    graph = Graph(tower.eval(), observe(tower, (partial(tower, **one) for one in inputs)))
    vectors = graph.node("Concat", "words", graph.words(graph.layers(tower.layers, "states")), axis=1)
    hidden = graph.linear(tower.hidden[0], vectors)
    stances, cues = (graph.after_gelu(head, hidden) for head in (tower.stance, tower.cues))
    outputs = {"vectors": vectors, "stances": stances, "cues": cues}
    graph.save(folder / "prose.onnx", ["first", "last", "lengths"], ["states", "words"], outputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("folder", type=Path, help="where to write the graphs, beside the encoder's")
    parser.add_argument("examples", type=Path, nargs="+")
    arguments = parser.parse_args()
    network = Prose()
    network.load_state_dict(load_file(arguments.weights))
    examples = [one for path in arguments.examples for one in files.read(path)]
    scored = held_out_scores(network, [one for one in examples if one.held_out])
    print(report(scored))
    calibrate(network, scored)
    write_tower(network.tower, (padded([one]) for one in sample(examples)), arguments.folder)
    words, foci = Dim("words"), Dim("foci")
    heads = {"events": (network.events, 1), "links": (network.links, 1), "presence": (network.locations, 3)}
    for name, (head, spans) in heads.items():
        inputs = {"words": torch.zeros(1, 7, 2 * WIDTH), "positions": torch.ones(4, spans, 7).long()}
        path = arguments.folder / f"{name}.onnx"
        export(head, inputs, [{1: words}, {0: foci, 2: words}], ["scores"], path)
    write_digest(arguments.folder)


if __name__ == "__main__":
    main()
