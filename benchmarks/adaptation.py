"""Table 3 and the learning curves of the SpatialML paper: the CRF tagger, from news to other domains."""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Span
from spatialkg.extract.classifiers.crf import CRF, Features
from spatialkg.extract.classifiers.place_tagger import examples, find_places
from spatialkg.extract.classifiers.words import WordUnits
from spatialkg.extract.learn.adaptation import Method, adapt, combine, fit_crf
from spatialkg.extract.scoring import span_score
from spatialkg.gazetteer import Gazetteer
from training.grounding.corpora import read_corpus
from training.model.corpora import records

SOURCES = ("lgl", "geowebnews")
TARGETS = ("wotr", "semeval2019")


def corpus(data: Path, name: str, split: str) -> list[Annotation]:
    """The documents, with the stretches that were left unmarked blanked out."""
    documents = []
    for gold, record in zip(
        read_corpus(data, name, split), records(data / f"toponyms/{name}.{split}.jsonl"), strict=True
    ):
        text = list(record["text"])
        for start, end in record.get("ignore", ()):
            text[start:end] = " " * len(text[start:end])
        places = tuple(
            one for one in gold.places if "".join(text[one.span.start : one.span.end]) == one.span.text
        )
        documents.append(Annotation(Document(gold.document.id, "".join(text)), places=places))
    return documents


class RememberedWords(WordUnits):
    """Splits each document, and describes each sentence, only once."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        super().__init__(gazetteer)
        self._sentences: dict[str, list[list[Span]]] = {}
        self._features: dict[tuple[str, ...], Features] = {}

    def split(self, document: Document) -> Iterator[list[Span]]:
        if document.text not in self._sentences:
            self._sentences[document.text] = list(super().split(document))
        return iter(self._sentences[document.text])

    def features(self, units: Sequence[Span]) -> Features:
        if (key := tuple(unit.text for unit in units)) not in self._features:
            self._features[key] = [list(map(sys.intern, names)) for names in super().features(units)]
        return self._features[key]


def f1(crf: CRF, words: WordUnits, test: Sequence[Annotation]) -> float:
    """Exact extents."""
    pairs = ((one, replace(one, places=find_places(crf, words, one.document).places)) for one in test)
    return 100 * span_score(pairs).f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=["geowebnews"])
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=TARGETS)
    parser.add_argument(
        "--shares", nargs="+", type=float, default=[0.05, 0.15, 0.4, 1], help="of the target's documents"
    )
    arguments = parser.parse_args()
    words = RememberedWords(Gazetteer())
    source = list(
        examples((one for name in arguments.sources for one in corpus(arguments.data, name, "train")), words)
    )
    source_crf = fit_crf(source)
    print("| target | documents | places | target only | source only | data merge | combination | augment |")
    print("|---" * 8 + "|")
    for name in arguments.targets:
        train, test = (corpus(arguments.data, name, split) for split in ("train", arguments.split))
        random.Random(0).shuffle(train)
        alone = f1(source_crf, words, test)
        for share in arguments.shares:
            documents = train[: max(1, round(share * len(train)))]
            target = list(examples(documents, words))
            own = fit_crf(target)
            crfs = (
                own,
                adapt(source, target, Method.MERGE),
                combine(source_crf, own),
                adapt(source, target, Method.AUGMENT),
            )
            first, *others = (f1(crf, words, test) for crf in crfs)
            scores = " | ".join(f"{score:.1f}" for score in (first, alone, *others))
            print(
                f"| {name} | {len(documents)} | {sum(len(one.places) for one in documents)} | {scores} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
