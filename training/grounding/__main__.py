"""Train the shipped disambiguator on the train splits under DATA/toponyms."""

import argparse
from pathlib import Path

from spatialkg.extract.grounding.model import SHIPPED
from spatialkg.extract.grounding.training import fit
from spatialkg.gazetteer import Gazetteer
from training.grounding.corpora import read_corpus

CORPORA = {"lgl": 1.0, "geowebnews": 1.5, "wiktor": 0.15, "wotr": 0.1}
"""Each corpus with its weight. WikToR is large and picks obscure namesakes, and WOTR's names are old."""
PENALTY = 2.0

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.grounding", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    weighted = [
        (each, weight) for corpus, weight in CORPORA.items() for each in read_corpus(data, corpus, "train")
    ]
    annotations, weights = zip(*weighted, strict=True)
    fit(annotations, Gazetteer(), weights=weights, from_scratch=True, penalty=PENALTY).save(SHIPPED)
