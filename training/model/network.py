"""The network: a pretrained BERT-style encoder, and the heads that read its word vectors."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from spatialkg.extract.model.encoding import REACH, Case
from training.model.examples import HARD_TAGS, SOFT_TAGS

DROPOUT = 0.1
BRANCH = 5
"""The prose heads take the encoder's states after this many layers."""


class Table(nn.Module):
    """A small embedding. Training multiplies by one-hot rows, whose gradient is cheaper than a look-up's."""

    def __init__(self, rows: int, width: int, spread: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(spread * torch.randn(rows, width))

    def forward(self, indexes: Tensor) -> Tensor:
        if not self.training:
            return self.weight[indexes]
        return (
            indexes[..., None] == torch.arange(len(self.weight), device=indexes.device)
        ).float() @ self.weight


class Layer(nn.Module):
    """A transformer layer as in BERT. ``mask`` marks the real positions of a padded batch."""

    def __init__(self, width: int, heads: int, inner: int, epsilon: float = 1e-5) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.widen = nn.Linear(width, inner)
        self.narrow = nn.Linear(inner, width)
        self.first_norm = nn.LayerNorm(width, epsilon)
        self.second_norm = nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        attended = self._attend(self.project(states).chunk(3, -1), mask)
        states = self.first_norm(states + self.dropout(self.merge(attended)))
        return self.second_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))

    def _attend(self, parts: tuple[Tensor, ...], mask: Tensor | None) -> Tensor:
        if torch.onnx.is_in_onnx_export():  # One operator of ONNX Runtime does the work of a dozen.
            return torch.onnx.ops.symbolic(
                "com.microsoft::MultiHeadAttention",
                parts,
                {"num_heads": self.heads},
                dtype=parts[0].dtype,
                shape=parts[0].shape,
                version=1,
            )
        query, key, value = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        visible = None if mask is None else mask[:, None, None, :]
        if query.is_cuda:
            attended = functional.scaled_dot_product_attention(query, key, value, visible)
        else:  # On a CPU the fused kernel's gradient takes ten times as long, for short sentences.
            with torch.autocast("cpu", enabled=False):
                scores = query.float() @ key.float().mT / query.shape[-1] ** 0.5
                scores = scores if visible is None else scores - 1e4 * ~visible
                attended = scores.softmax(-1) @ value.float()
        return attended.transpose(1, 2).flatten(2)


class Encoder(nn.Module):
    """Word pieces to one vector a word, from the first ``depth`` layers of a BERT or RoBERTa model."""

    def __init__(self, folder: Path, depth: int | None) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        saved = {
            name.removeprefix("roberta."): weights.float()
            for name, weights in load_file(folder / "model.safetensors").items()
        }
        self.width = width = config["hidden_size"]
        epsilon = config["layer_norm_eps"]
        skipped = 2 if config["model_type"] == "roberta" else 0  # RoBERTa counts positions from 2.
        positions = saved["embeddings.position_embeddings.weight"][skipped:]
        self.pieces = nn.Embedding.from_pretrained(saved["embeddings.word_embeddings.weight"])
        self.positions = nn.Parameter(positions + saved["embeddings.token_type_embeddings.weight"][0])
        self.cases = Table(len(Case), width, 0.01)
        self.norm = nn.LayerNorm(width, epsilon)
        self.dropout = nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(
            Layer(width, config["num_attention_heads"], config["intermediate_size"], epsilon)
            for _ in range(depth or config["num_hidden_layers"])
        )
        sources = {self.norm: ["embeddings.LayerNorm"]}
        for number, layer in enumerate(self.layers):
            prefix = f"encoder.layer.{number}"
            sources |= {
                layer.project: [f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")],
                layer.merge: [f"{prefix}.attention.output.dense"],
                layer.first_norm: [f"{prefix}.attention.output.LayerNorm"],
                layer.widen: [f"{prefix}.intermediate.dense"],
                layer.narrow: [f"{prefix}.output.dense"],
                layer.second_norm: [f"{prefix}.output.LayerNorm"],
            }
        for module, names in sources.items():
            module.load_state_dict(
                {part: torch.cat([saved[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")}
            )

    def forward(
        self,
        pieces: Tensor,
        cases: Tensor,
        first: Tensor,
        last: Tensor,
        mask: Tensor | None = None,
        marks: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """The word vectors, and the pieces' states at the branch."""
        states = self.pieces(pieces) + self.cases(cases) + self.positions[: pieces.shape[1]]
        states = self.dropout(self.norm(states if marks is None else states + marks))
        for layer in self.layers[:BRANCH]:
            states = layer(states, mask)
        branch = states
        for layer in self.layers[BRANCH:]:
            states = layer(states, mask)
        return self.dropout(pick(states, first) + pick(states, last)) / 2, branch


def pick(vectors: Tensor, indexes: Tensor) -> Tensor:
    """``vectors[b, indexes[b, i]]`` for every b and i."""
    return vectors.gather(1, indexes[..., None].expand(-1, -1, vectors.shape[-1]))


class Parser(nn.Module):
    """Biaffine arcs (Dozat and Manning 2017) with a distance bias, and a label for any pair of words."""

    def __init__(self, width: int, labels: int, arc: int = 256, label: int = 128) -> None:
        super().__init__()
        self.sizes = [arc, arc, label, label]
        self.project = nn.Linear(width, sum(self.sizes))
        self.bilinear = nn.Linear(arc, arc)
        self.distance = Table(2 * REACH + 1, 1, 0)
        self.as_root = nn.Parameter(torch.zeros(label))
        self.label = nn.Linear(label, labels)

    def forward(self, words: Tensor, heads: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Arc scores, and label scores: for the given ``heads``, or else for every head."""
        dependent, head, below, above = self.project(words).split(self.sizes, -1)
        indexes = torch.arange(words.shape[1], device=words.device)
        distance = indexes[None] - indexes[:, None]
        arcs = self.bilinear(functional.gelu(dependent)) @ functional.gelu(head).transpose(1, 2) / 4
        arcs = arcs + self.distance(distance.clamp(-REACH, REACH) + REACH)[..., 0]
        if heads is None:
            pairs = below[:, :, None] + above[:, None] + (distance == 0)[..., None] * self.as_root
        else:
            pairs = below + pick(above, heads) + (heads == indexes)[..., None] * self.as_root
        return arcs, self.label(pairs.relu())


class Focus(nn.Module):
    """Reads a sentence again with some spans in focus. ``positions`` is (focus, span, word)."""

    def __init__(self, width: int, spans: int, size: int, layers: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, size)
        self.summary = nn.Linear(spans * size, size)
        self.positions = nn.ModuleList(Table(2 * REACH + 1, size, 0.3) for _ in range(spans))
        self.norm = nn.LayerNorm(size)
        self.layers = nn.ModuleList(Layer(size, size // 32, 2 * size) for _ in range(layers))

    def forward(self, words: Tensor, positions: Tensor, mask: Tensor | None) -> Tensor:
        states = self.project(words)
        states = states + self.summary(span_means(states, positions))[:, None]
        for span, table in enumerate(self.positions):
            states = states + table(positions[:, span])
        states = self.norm(states)
        for layer in self.layers:
            states = layer(states, mask)
        return states


def span_means(states: Tensor, positions: Tensor) -> Tensor:
    """The mean vector of each span in focus, side by side."""
    inside = (positions == REACH).to(states.dtype)
    return (inside / inside.sum(-1, keepdim=True) @ states).flatten(1)


class Roles(nn.Module):
    """BIO role scores for every word, given a predicate."""

    def __init__(self, width: int, roles: int, size: int) -> None:
        super().__init__()
        self.focus = Focus(width, 1, size, layers=2)
        self.output = nn.Linear(size, 2 * roles + 1)

    def forward(self, words: Tensor, positions: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.output(self.focus(words, positions, mask))


class Locations(nn.Module):
    """Scores of the five labels at the three anchors, given an entity, a place and an event."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.focus = Focus(width, 3, size, layers=2)
        self.output = nn.Sequential(nn.Linear(3 * size, 2 * size), nn.GELU(), nn.Linear(2 * size, 15))

    def forward(self, words: Tensor, positions: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.output(span_means(self.focus(words, positions, mask), positions)).unflatten(-1, (3, 5))


@dataclass
class Scores:
    """What the network makes of a batch."""

    words: Tensor
    states: Tensor
    tags: dict[str, Tensor]
    arcs: Tensor
    deprels: Tensor


class Network(nn.Module):
    """The encoder and all heads. A teacher encodes a sentence anew for each location pair, with it marked."""

    def __init__(self, folder: Path, labels: dict[str, list[str]], teacher: bool, depth: int | None) -> None:
        super().__init__()
        self.encoder = Encoder(folder, depth)
        width = self.encoder.width
        self.sizes = {tag: len(labels[tag]) for tag in HARD_TAGS} | SOFT_TAGS
        self.tagger = nn.Sequential(
            nn.Linear(width, width), nn.GELU(), nn.Linear(width, sum(self.sizes.values()))
        )
        self.parser = Parser(width, len(labels["deprel"]))
        self.roles = Roles(width, len(labels["role"]), 256 if teacher else 160)
        self.locations = Locations(width, 256 if teacher else 192)
        self.marks = nn.Parameter(0.05 * torch.randn(3, width)) if teacher else None

    def forward(self, inputs: dict[str, Tensor], heads: Tensor | None = None) -> Scores:
        words, states = self.encoder(**inputs)
        tags = dict(zip(self.sizes, self.tagger(words).split(list(self.sizes.values()), -1), strict=True))
        return Scores(words, states, tags, *self.parser(words, heads))

    def locate(
        self, inputs: dict[str, Tensor], words: Tensor, rows: Tensor, positions: Tensor, mask: Tensor
    ) -> Tensor:
        """Location scores for pairs in the sentences ``rows`` of a batch."""
        if self.marks is None:
            return self.locations(words.index_select(0, rows), positions, mask[rows])
        inputs = {name: values[rows] for name, values in inputs.items()}
        piece = torch.arange(inputs["pieces"].shape[1], device=rows.device)
        owned = (inputs["first"][..., None] <= piece) & (piece <= inputs["last"][..., None])
        marks = ((positions == REACH).float() @ owned.float()).transpose(1, 2) @ self.marks
        return self.locations(self.encoder(**inputs, marks=marks)[0], positions, mask[rows])
