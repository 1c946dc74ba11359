"""Train the shipped disambiguator on the train splits under DATA/toponyms, and on made-up sentences."""

import argparse
from pathlib import Path

from spatialkg.extract.annotation import Place
from spatialkg.extract.grounding.model import SHIPPED, Model
from spatialkg.extract.grounding.training import fit
from spatialkg.gazetteer import Gazetteer
from spatialkg.geometry.geodesy import rough_km
from training.grounding.corpora import read_corpus
from training.grounding.synthetic import Writer

CORPORA = {"lgl": 1.0, "geowebnews": 1.5, "wiktor": 0.15, "wotr": 0.1}
"""Each corpus with its weight. WikToR is large and picks obscure namesakes, and WOTR's names are old."""
MADE_UP_DOCUMENTS = 4000
MADE_UP_WEIGHT = 0.3
PENALTY = 2.0


def _lost_a_sign(gold: Place, gazetteer: Gazetteer) -> bool:
    """Whether a gold point is a namesake's mirror image, as many of WikToR's are."""
    points = [match.entry.point for match in gazetteer.lookup(gold.span.text) if match.entry.point]
    mirrors = ((gold.lat, -gold.lon), (-gold.lat, gold.lon), (-gold.lat, -gold.lon))
    return any(rough_km(mirror, point) < 30 for mirror in mirrors for point in points)


def train(data: Path) -> Model:
    """The model, fitted from scratch."""
    gazetteer = Gazetteer()
    corpora = {name: read_corpus(data, name, "train") for name in CORPORA}
    corpora["wiktor"] = [
        each for each in corpora["wiktor"] if each.places and not _lost_a_sign(each.places[0], gazetteer)
    ]
    writer = Writer(gazetteer)
    news = corpora["lgl"] + corpora["geowebnews"]
    made_up = [*writer.documents(MADE_UP_DOCUMENTS), *(writer.extended(each, 2) for each in news)]
    weighted = [(each, CORPORA[name]) for name, corpus in corpora.items() for each in corpus]
    annotations, weights = zip(*weighted, *((each, MADE_UP_WEIGHT) for each in made_up), strict=True)
    return fit(annotations, gazetteer, weights=weights, from_scratch=True, penalty=PENALTY)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.grounding", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    train(parser.parse_args().data).save(SHIPPED)
