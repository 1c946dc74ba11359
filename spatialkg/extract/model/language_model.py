"""Runs the shipped network. A sentence has the same result, whichever others are read with it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from spatialkg.extract.analysis import Analysis, Range, Scores
from spatialkg.extract.annotation import Span
from spatialkg.extract.lang import en
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.model.antecedents import shipped_ranker
from spatialkg.extract.model.decoding import apply_lemma_rule, best_spans
from spatialkg.extract.model.encoding import Pieces, packed, relative_positions, slices
from spatialkg.extract.model.trees import Trees
from spatialkg.extract.syntax import Argument, Predicate, Word

__all__ = ["Encoding", "LanguageModel", "shipped_model"]

_FOCI_AT_ONCE = 64
_ONE_PIECE = 3
"""With those that open and close a sentence."""
_TAGS = ("upos", "xpos", "lemma", "kind", "predicate")
_SLOWER_FUSED = ["SkipLayerNormFusion"]
"""On a CPU its kernel takes five times as long as the two that it replaces."""
_LOADING = Lock()


@dataclass(frozen=True, slots=True)
class Encoding:
    """What one pass of the encoder makes of a sentence. It is too large to keep for a whole document."""

    analysis: Analysis
    predicates: tuple[int, ...]
    branch: dict[str, NDArray[Any]]
    """The inputs of the prose heads' own layers."""

    @property
    def vectors(self) -> Scores:
        """The vectors of the words, a row for each."""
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
        self._trees = Trees(folder / "parser.npz", self._labels["deprel"])
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}

    def run(self, graph: str, inputs: dict[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """The outputs of one of the folder's graphs, which loads on first use."""
        if graph not in self._sessions:
            with _LOADING:
                if graph not in self._sessions:
                    self._sessions[graph] = _open(self._folder / f"{graph}.onnx")
        outputs: list[NDArray[Any]] = self._sessions[graph].run(None, inputs)
        return outputs

    def focus(self, head: str, vectors: Scores, foci: Sequence[Sequence[Range]]) -> list[Scores]:
        """The scores of a head that reads a sentence's ``vectors`` again for each set of spans in focus."""
        scores: list[Scores] = []
        for start in range(0, len(foci), _FOCI_AT_ONCE):
            positions = relative_positions(foci[start : start + _FOCI_AT_ONCE], len(vectors))
            scores.extend(self.run(head, {"words": vectors[None], "positions": positions})[0])
        return scores

    def knows(self, word: str) -> bool:
        """Whether ``word`` is whole in the vocabulary, as some 20,000 English words and names are."""
        return len(self._pieces.encode([word])["pieces"]) == _ONE_PIECE

    def encode(self, words: Sequence[Span]) -> Encoding:
        """Tag and parse a sentence of at most ``MAX_WORDS`` words."""
        return self.encode_all([words])[0]

    def encode_all(self, sentences: Sequence[Sequence[Span]]) -> list[Encoding]:
        """``encode`` for each of a few sentences, which is faster than a call for each."""
        inputs = [self._pieces.encode([word.text for word in words]) for words in sentences]
        positions = np.concatenate([np.arange(len(one["pieces"]), dtype=np.int64) for one in inputs])
        outputs = self.run("reader", packed(inputs, "pieces") | {"positions": positions})
        vectors, *tags, names, sites, syntax, states = outputs
        upos, xpos, rules, kinds, predicates = (
            [self._labels[tag][label] for label in labels.tolist()]
            for tag, labels in zip(_TAGS, tags, strict=True)
        )
        encodings = []
        for words, one, rows, pieces in zip(
            sentences,
            inputs,
            slices(map(len, sentences)),
            slices(len(one["pieces"]) for one in inputs),
            strict=True,
        ):
            parsed = tuple(
                Word(
                    at - rows.start,
                    word.start,
                    word.end,
                    word.text,
                    self._lemma(word.text, upos[at], rules[at]),
                    upos[at],
                    xpos[at],
                    head,
                    deprel,
                    None if kinds[at] == "none" else kinds[at],
                )
                for at, word, head, deprel in zip(count(rows.start), words, *self._trees.best(syntax[rows]))
            )
            found = tuple(index for index, answer in enumerate(predicates[rows]) if answer == "yes")
            branch = {"states": states[pieces], "first": one["first"], "last": one["last"]}
            traits = shipped_ranker().traits(vectors[rows])
            analysis = Analysis(parsed, names[rows].copy(), sites[rows, 1].copy(), traits)
            encodings.append(Encoding(analysis, found, branch | {"words": vectors[rows]}))
        return encodings

    def _lemma(self, word: str, upos: str, rule: str) -> str:
        return self._lemmas.get(upos, {}).get(word.lower()) or apply_lemma_rule(word, rule)

    def roles(self, encoding: Encoding, predicates: Sequence[int]) -> tuple[Predicate, ...]:
        """The arguments of each word in ``predicates``."""
        scores = self.focus("roles", encoding.vectors, [[(word, word + 1)] for word in predicates])
        names = self._labels["role"]
        return tuple(
            Predicate(word, tuple(Argument(names[role], start, end) for role, start, end in best_spans(tags)))
            for word, tags in zip(predicates, scores, strict=True)
        )


def shipped_model() -> LanguageModel:
    """The model that comes with the package, loaded once."""
    with _LOADING:
        return _shipped()


_shipped = cache(LanguageModel)


def _open(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Sentences are small; documents are what runs in parallel.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
    )
