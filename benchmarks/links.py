"""Link accuracy on Re-DocRED and SpaceEval, and the time that links take.

python -m benchmarks.links DATA [--split train]
"""

import argparse
from itertools import permutations
from pathlib import Path
from typing import Any

from spatialkg import Tagger
from spatialkg.extract.annotation import Annotation, Document, Form, Link, LinkType, Place, Span
from spatialkg.extract.scoring import Score, inside_score, link_score
from training.model.corpora import records

_RELATIONS = {"TPP": LinkType.IN, "NTPP": LinkType.IN, **{link.value: link for link in LinkType}}


def _given(record: dict[str, Any], tags: list[dict[str, Any]]) -> Annotation:
    text = record["text"]
    places = (Place(Span.of(text, tag["start"], tag["end"]), Form(tag.get("form") or "NAM")) for tag in tags)
    return Annotation(Document(record["id"], text), places=tuple(places))


def _redocred(tagger: Tagger, path: Path) -> dict[str, Score]:
    """IN between entities: the links alone, and with all that the gazetteer says of a sentence's places."""
    asserted = known = Score()
    for record in records(path):
        tags = record["places"]
        given = _given(record, tags)
        tagged = tagger.annotate(given.document, given=given)
        entities = [tag["entity"] for tag in tags]
        gold = {(inner, outer) for inner, outer in record["inside"]}
        near = [
            (a, b) for a, b in permutations(range(len(tags)), 2) if tags[a]["sentence"] == tags[b]["sentence"]
        ]
        wanted = gold & {(entities[a], entities[b]) for a, b in near}
        found = {
            (entities[one.source], entities[one.target]) for one in tagged.links if one.type is LinkType.IN
        }
        entries = [tagger.gazetteer.entry(place.gazref) if place.gazref else None for place in tagged.places]
        above = [tagger.gazetteer.ancestors(entry) if entry else () for entry in entries]
        nested = {(entities[a], entities[b]) for a, b in near if entries[b] in above[a]}
        asserted += inside_score(found, gold, wanted)
        known += inside_score(found | nested, gold, wanted)
    return {"Re-DocRED IN, gold spans": asserted, "  with the gazetteer's hierarchy": known}


def _spaceeval_gold(record: dict[str, Any]) -> Annotation:
    """The places and paths, with the QSLINKs that join two of them."""
    tags = [
        tag for tag in record["tags"] if tag["tag"] in ("PLACE", "PATH") and 0 <= tag["start"] < tag["end"]
    ]
    numbers = {tag["id"]: number for number, tag in enumerate(tags)}
    links = []
    for tag in (tag for tag in record["tags"] if tag["tag"] == "QSLINK" and tag.get("relType") in _RELATIONS):
        source = numbers.get(tag.get("trajector") or tag.get("fromID"))
        target = numbers.get(tag.get("landmark") or tag.get("toID"))
        if source is not None and target is not None:
            links.append(Link(source, target, _RELATIONS[tag["relType"]]))
    given = _given(record, tags)
    return Annotation(given.document, places=given.places, links=tuple(links))


def _spaceeval(tagger: Tagger, path: Path) -> dict[str, Score]:
    golds = [_spaceeval_gold(record) for record in records(path)]
    spans = [
        (gold, tagger.annotate(gold.document, given=Annotation(gold.document, places=gold.places)))
        for gold in golds
    ]
    return {
        "SpaceEval links, gold spans": link_score(spans),
        "SpaceEval links, raw text": link_score((gold, tagger.annotate(gold.document)) for gold in golds),
    }


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds links/")
    parser.add_argument("--split", choices=("train", "test"), default="test")
    arguments = parser.parse_args()
    tagger, folder = Tagger(), arguments.data / "links"
    scores = _redocred(tagger, folder / f"redocred.{arguments.split}.jsonl")
    scores |= _spaceeval(tagger, folder / f"spaceeval.{arguments.split}.jsonl")
    print(f"{'':36}{'precision':>10}{'recall':>8}{'F1':>8}{'gold':>6}")
    for name, score in scores.items():
        print(f"{name:36}{score.precision:10.1%}{score.recall:8.1%}{score.f1:8.1%}{score.gold:6}")


if __name__ == "__main__":
    main()
