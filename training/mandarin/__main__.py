"""Train the shipped Mandarin CRF on DATA/places/zh_gsdsimp.train.iob2."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from spatialkg.extract.classifiers.place_tagger import examples
from spatialkg.extract.learn.adaptation import Example, Penalty, fit_crf
from spatialkg.extract.mandarin import MANDARIN_CRF
from spatialkg.extract.mandarin.characters import CLASSES, CharacterUnits
from spatialkg.gazetteer import Gazetteer
from training.mandarin.corpus import read_corpus
from training.mandarin.variants import renamed, statements

PENALTY = Penalty(l1=0.15, l2=1.5, steps=50)
SMALLEST_WEIGHT = 0.04
STATEMENT_COPIES = 6
SPELLING = ("word=", "cc1=", "cc2=", "c2=")
"""Each sentence with an entity is also shown without these features, so that the others learn to do alone."""


def taught(data: Path) -> Iterator[Example]:
    """The corpus and its variants. Organisations are a second kind of span, which sharpens the first."""
    gazetteer = Gazetteer()
    characters, corpus = CharacterUnits(gazetteer), read_corpus(data, "train", organisations=True)
    names = characters.names
    variants = [*renamed(corpus, names), *statements(gazetteer, names, STATEMENT_COPIES)]
    for annotations in (corpus, variants):
        for features, marks in examples(annotations, characters):
            tags = [tag.replace("NOM", "ORG") for tag in marks]
            yield features, tags
            if annotations is corpus and set(tags) != {"O"}:
                yield [[name for name in row if not name.startswith(SPELLING)] for row in features], tags


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.mandarin", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--classes", action="store_true", help="first cluster the characters anew")
    arguments = parser.parse_args()
    if arguments.classes:
        from training.mandarin.clusters import cluster

        classes = json.dumps(cluster(), ensure_ascii=False, separators=(",", ":"))
        CLASSES.write_text(classes + "\n", encoding="utf-8")
    fit_crf(taught(arguments.data), PENALTY).save(MANDARIN_CRF, SMALLEST_WEIGHT)


if __name__ == "__main__":
    main()
