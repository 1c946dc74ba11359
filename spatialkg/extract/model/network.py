"""Runs the shipped network. Each sentence is read alone, so its result depends on nothing else."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from spatialkg.extract.analysis import Analysis, Range, Scores
from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.model.antecedents import shipped_ranker
from spatialkg.extract.model.decoding import apply_lemma_rule, best_spans, best_tree
from spatialkg.extract.model.encoding import Pieces, relative_positions
from spatialkg.extract.syntax import Argument, Predicate, Word

__all__ = ["Encoding", "LanguageModel", "shipped_model"]

_FOCI_AT_ONCE = 64
_SLOWER_FUSED = [
    "SkipLayerNormFusion"
]  # On a CPU its kernel takes five times as long as the two it replaces.


@dataclass(frozen=True, slots=True)
class Encoding:
    """What one pass of the encoder makes of a sentence. It is too large to keep for a whole document."""

    analysis: Analysis
    predicates: tuple[int, ...]
    branch: dict[str, NDArray[Any]]
    """The inputs of the prose heads' own layers."""

    @property
    def vectors(self) -> Scores:
        """The vectors of the words, as a batch of one sentence."""
        return self.branch["words"]


class LanguageModel:
    """The encoder and its heads, as exported by ``training.model.export``."""

    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._folder = folder
        self._labels: dict[str, list[str]] = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
        self._lemmas: dict[str, dict[str, str]] = json.loads(
            (folder / "lemmas.json").read_text(encoding="utf-8")
        )
        for lemma, forms in en.word_lists("irregular").items():
            self._lemmas["VERB"] |= dict.fromkeys(forms, lemma)
        self._pieces = Pieces(Tokenizer.from_file(str(folder / "tokenizer.json")))
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def run(self, graph: str, inputs: dict[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """The outputs of one of the folder's graphs, which loads on first use."""
        if graph not in self._sessions:
            self._sessions[graph] = _open(self._folder / f"{graph}.onnx")
        outputs: list[NDArray[Any]] = self._sessions[graph].run(None, inputs)
        return outputs

    def focus(self, head: str, vectors: Scores, foci: Sequence[Sequence[Range]]) -> list[Scores]:
        """The scores of a head that reads a sentence's ``vectors`` again for each set of spans in focus."""
        scores: list[Scores] = []
        for start in range(0, len(foci), _FOCI_AT_ONCE):
            positions = relative_positions(foci[start : start + _FOCI_AT_ONCE], vectors.shape[1])
            scores.extend(self.run(head, {"words": vectors, "positions": positions})[0])
        return scores

    def encode(self, words: Sequence[Span]) -> Encoding:
        """Tag and parse a sentence of at most ``MAX_WORDS`` words."""
        inputs = self._pieces.encode([word.text for word in words])
        vectors, *tags, names, sites, arcs, deprels, states = self.run("reader", inputs)
        upos, xpos, rules, kinds, predicates = (
            [self._labels[tag][label] for label in labels.tolist()]
            for tag, labels in zip(("upos", "xpos", "lemma", "kind", "predicate"), tags, strict=True)
        )
        parsed = tuple(
            Word(
                index,
                word.start,
                word.end,
                word.text,
                self._lemma(word.text, upos[index], rules[index]),
                upos[index],
                xpos[index],
                head,
                self._deprel(deprels[index, head]) if head >= 0 else "root",
                None if kinds[index] == "none" else kinds[index],
            )
            for index, (word, head) in enumerate(zip(words, best_tree(arcs), strict=True))
        )
        found = tuple(index for index, answer in enumerate(predicates) if answer == "yes")
        branch = {"states": states, "first": inputs["first"][None], "last": inputs["last"][None]}
        analysis = Analysis(parsed, names, sites[:, 1], shipped_ranker().traits(vectors[0]))
        return Encoding(analysis, found, branch | {"words": vectors})

    def _lemma(self, word: str, upos: str, rule: str) -> str:
        return self._lemmas.get(upos, {}).get(word.lower()) or apply_lemma_rule(word, rule)

    def _deprel(self, label: int) -> str:
        deprel = self._labels["deprel"][label]
        return "dep" if deprel == "root" else deprel

    def roles(self, encoding: Encoding, predicates: Sequence[int]) -> tuple[Predicate, ...]:
        """The arguments of each word in ``predicates``."""
        scores = self.focus("roles", encoding.vectors, [[(word, word + 1)] for word in predicates])
        names = self._labels["role"]
        return tuple(
            Predicate(word, tuple(Argument(names[role], start, end) for role, start, end in best_spans(tags)))
            for word, tags in zip(predicates, scores, strict=True)
        )


@cache
def shipped_model() -> LanguageModel:
    """The model that comes with the package, loaded once."""
    return LanguageModel()


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Sentences are small; documents are what runs in parallel.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
    )
