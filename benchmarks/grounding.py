"""Grounding on gold spans: the disambiguator beside the paper's baselines, and its confidence measures.

    python -m benchmarks.grounding DATA [--split dev|test]

DATA holds toponyms/CORPUS.SPLIT.jsonl. A place is located if it gets its gold GeoNames id, or a point
within 161 km.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from spatialkg.extract.annotation import Annotation, Place
from spatialkg.extract.grounding import Disambiguator, GroundingOptions, Measure
from spatialkg.extract.scoring import Score, located
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.geometry.geodesy import rough_km
from training.grounding.corpora import read_corpus

CORPORA = ("lgl", "geowebnews", "wiktor", "semeval2019", "wotr")
THRESHOLDS = {Measure.ONE: (0.05, 0.1, 0.3, 0.5), Measure.PROP: (0.1, 0.3, 0.6, 1.0)}
TYPE_ORDER = (Kind.CONTINENT, Kind.COUNTRY, Kind.CAPITAL, Kind.STATE, Kind.SEAT, Kind.COUNTY, Kind.TOWN)

System = Callable[[Annotation], Sequence[Place]]
Chooser = Callable[[list[Entry], Place, set[Entry]], Entry]
"""Picks one of a name's candidates, given the gold place and the candidates of the document's names."""


def baselines(gazetteer: Gazetteer) -> dict[str, Chooser]:
    """Candidates come in the order of their keys, as from a database that knows nothing of prominence."""
    chance = random.Random(0)
    ranks = {kind: rank for rank, kind in enumerate(TYPE_ORDER)}

    def error_km(entry: Entry, gold: Place) -> float:
        if gold.lat is None or (entry.geonameid and entry.geonameid == gold.geonameid):
            return 0
        return rough_km(entry.point, (gold.lat, gold.lon)) if entry.point else 1e9

    return {
        "Random": lambda entries, *_: chance.choice(entries),
        "FirstCand": lambda entries, *_: entries[0],
        "TypePref": lambda entries, *_: min(entries, key=lambda entry: ranks.get(entry.kind, len(ranks))),
        "ParentInText": lambda entries, _, named: max(
            entries, key=lambda entry: len(named.difference(entries).intersection(gazetteer.ancestors(entry)))
        ),
        "Most prominent": lambda entries, *_: max(entries, key=lambda entry: entry.prominence),
        "Perfect choice": lambda entries, gold, _: min(entries, key=lambda entry: error_km(entry, gold)),
    }


def choosing(gazetteer: Gazetteer, choose: Chooser) -> System:
    def ground(gold: Annotation) -> Sequence[Place]:
        candidates = [
            sorted(
                (match.entry for match in gazetteer.lookup(place.span.text)), key=lambda entry: entry.number
            )
            for place in gold.places
        ]
        named = {entry for entries in candidates for entry in entries}
        chosen = (
            (place, choose(entries, place, named))
            for place, entries in zip(gold.places, candidates, strict=True)
            if entries
        )
        return [
            Place(place.span, geonameid=entry.geonameid, lat=entry.lat, lon=entry.lon)
            for place, entry in chosen
        ]

    return ground


def disambiguating(gazetteer: Gazetteer, **options: object) -> System:
    disambiguator = Disambiguator(gazetteer, GroundingOptions(**options))
    return lambda gold: disambiguator.ground(gold.document, [Place(place.span) for place in gold.places])


def score(system: System, corpus: list[Annotation]) -> Score:
    return located((gold, replace(gold, places=tuple(system(gold)))) for gold in corpus)


def print_row(label: str, cells: Sequence[str]) -> None:
    print(f"{label:<34}" + "".join(f"{cell:>14}" for cell in cells))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    arguments = parser.parse_args()
    corpora = [read_corpus(arguments.data, name, arguments.split) for name in CORPORA]
    print_row("located, %", CORPORA)
    cold, milliseconds = [], []
    for corpus in corpora:
        system = disambiguating(Gazetteer())
        start = time.process_time()
        cold.append(score(system, corpus))
        milliseconds.append(1000 * (time.process_time() - start) / len(corpus))
    print_row("Disambiguator", [f"{100 * each.recall:.1f}" for each in cold])
    gazetteer = Gazetteer()
    systems = {"  without estimated positions": disambiguating(gazetteer, estimate=False)}
    systems |= {name: choosing(gazetteer, choose) for name, choose in baselines(gazetteer).items()}
    for name, system in systems.items():
        print_row(name, [f"{100 * score(system, corpus).recall:.1f}" for corpus in corpora])
    print_row("CPU ms a document, cold caches", [f"{each:.1f}" for each in milliseconds])
    print()
    print_row("precision / recall, entries only", CORPORA[:2])
    settings = [
        (Measure.ONE, None),
        *((measure, each) for measure, values in THRESHOLDS.items() for each in values),
    ]
    for measure, threshold in settings:
        system = disambiguating(gazetteer, measure=measure, threshold=threshold, estimate=False)
        cells = [
            f"{100 * each.precision:.1f} / {100 * each.recall:.1f}"
            for each in (score(system, corpus) for corpus in corpora[:2])
        ]
        print_row(f"{measure.title()} <= {threshold}" if threshold else "No threshold", cells)


if __name__ == "__main__":
    main()
