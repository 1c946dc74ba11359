"""Runs the shipped network. Each sentence is read alone, so its result depends on nothing else."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.model.decoding import Scores, apply_lemma_rule, best_spans, best_tree
from spatialkg.extract.model.encoding import Pieces, relative_positions
from spatialkg.extract.syntax import Argument, Predicate, Word

__all__ = ["Analysis", "LanguageModel", "Range", "shipped_model"]

Range = tuple[int, int]
"""The indexes of a run's first word and of the word after its last."""

_FOCI_AT_ONCE = 64
_SLOWER_FUSED = [
    "SkipLayerNormFusion"
]  # On a CPU its kernel takes five times as long as the two it replaces.


@dataclass(frozen=True, slots=True)
class Analysis:
    """What one pass of the encoder makes of a sentence."""

    words: tuple[Word, ...]
    predicates: tuple[int, ...]
    names: Scores
    """For each word, the probabilities that it is outside a place name, begins one, or continues one."""
    sites: Scores
    """For each word, the probability that it heads a phrase that refers to a place."""
    vectors: Scores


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
        self._reader = self._open("reader")

    def _open(self, graph: str) -> onnxruntime.InferenceSession:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Sentences are small; documents are what runs in parallel.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(
            self._folder / f"{graph}.onnx",
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=_SLOWER_FUSED,
        )

    @cached_property
    def _roles(self) -> onnxruntime.InferenceSession:
        return self._open("roles")

    @cached_property
    def _locations(self) -> onnxruntime.InferenceSession:
        return self._open("locations")

    def analyse(self, words: Sequence[Span]) -> Analysis:
        """Tag and parse a sentence of at most ``MAX_WORDS`` words."""
        inputs = self._pieces.encode([word.text for word in words])
        vectors, *tags, names, sites, arcs, deprels = self._reader.run(None, inputs)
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
        return Analysis(parsed, found, names, sites[:, 1], vectors)

    def _lemma(self, word: str, upos: str, rule: str) -> str:
        return self._lemmas.get(upos, {}).get(word.lower()) or apply_lemma_rule(word, rule)

    def _deprel(self, label: int) -> str:
        deprel = self._labels["deprel"][label]
        return "dep" if deprel == "root" else deprel

    def roles(self, analysis: Analysis, predicates: Sequence[int]) -> tuple[Predicate, ...]:
        """The arguments of each word in ``predicates``."""
        scores = _focus(self._roles, analysis, [[(word, word + 1)] for word in predicates])
        names = self._labels["role"]
        return tuple(
            Predicate(word, tuple(Argument(names[role], start, end) for role, start, end in best_spans(tags)))
            for word, tags in zip(predicates, scores, strict=True)
        )

    def locate(self, analysis: Analysis, triples: Sequence[Sequence[Range]]) -> list[NDArray[np.float32]]:
        """For each (entity, place, event), a row of probabilities for each ``Anchor``, by ``Certainty``."""
        odds = [np.exp(scores - scores.max()) for scores in _focus(self._locations, analysis, triples)]
        return [rows / rows.sum(axis=1, keepdims=True) for rows in odds]


@cache
def shipped_model() -> LanguageModel:
    """The model that comes with the package, loaded once."""
    return LanguageModel()


def _focus(
    head: onnxruntime.InferenceSession, analysis: Analysis, foci: Sequence[Sequence[Range]]
) -> list[Scores]:
    scores: list[Scores] = []
    for start in range(0, len(foci), _FOCI_AT_ONCE):
        positions = relative_positions(foci[start : start + _FOCI_AT_ONCE], len(analysis.words))
        scores.extend(head.run(None, {"words": analysis.vectors, "positions": positions})[0])
    return scores
